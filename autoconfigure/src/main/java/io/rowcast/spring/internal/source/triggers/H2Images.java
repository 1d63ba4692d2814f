package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.UnfitTable;
import io.rowcast.spring.internal.source.LenientRows;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a trigger of H2's finds the catalog's columns in a row, which also has the invisible ones. */
final class H2Images implements RowImages {

    /** A trigger gets these as live objects, which have no one form to be written in. */
    private static final Set<String> UNWRITABLE = Set.of("ROW", "JAVA_OBJECT", "GEOMETRY");

    private final Table table;
    private final List<Stored> stored;
    private final int[] places;
    private final int[] key;

    private H2Images(Table table, List<Stored> stored) {
        this.table = table;
        this.stored = stored;
        this.places = table.columns().stream().mapToInt(this::place).toArray();
        this.key = table.key().stream().mapToInt(this::place).toArray();
    }

    static H2Images of(SqlSession session, Table table) throws SQLException {
        List<Stored> stored = columns(session, table);
        for (Stored column : stored) {
            if (UNWRITABLE.contains(column.type().toUpperCase(Locale.ROOT))) {
                SetupException refusal = new SetupException(
                        "Table " + table + " cannot be watched: its column " + column.name() + " has the type "
                                + column.type() + ".",
                        "Move the column to a table of its own, or give it another type.");
                throw refusal.blaming(new UnfitTable(table, String.valueOf(refusal.getMessage()), () -> false));
            }
        }
        return new H2Images(table, stored);
    }

    /** None if there is no such table. */
    static List<Stored> columns(SqlSession session, Table table) throws SQLException {
        return session.list(
                """
                select column_name, data_type, concat_ws(' ', character_maximum_length, numeric_precision,
                    numeric_scale, datetime_precision, interval_type, generation_expression)
                from information_schema.columns where table_schema = ? and table_name = ? order by ordinal_position""",
                (row, number) -> new Stored(row.getString(1), row.getString(2), String.valueOf(row.getString(3))),
                table.schema(),
                table.name());
    }

    int[] key() {
        return key.clone();
    }

    @Override
    public @Nullable Object[] cells(byte[] image) {
        @Nullable Object[] row = H2Cells.read(image);
        @Nullable Object[] cells = new Object[places.length];
        for (int i = 0; i < cells.length; i++) {
            Object cell = places[i] < row.length ? row[places[i]] : LenientRows.UNKNOWN;
            boolean json = stored.get(places[i]).type().equalsIgnoreCase("JSON");
            cells[i] = json && cell instanceof byte[] text ? new String(text, StandardCharsets.UTF_8) : cell;
        }
        return cells;
    }

    @Override
    public String selectAll() {
        return stored.stream()
                .map(column -> SqlSession.quote(column.name()))
                .collect(Collectors.joining(", ", "select ", " from " + table.sqlName()));
    }

    @Override
    public Written write(ResultSet row) throws SQLException {
        @Nullable Object[] cells = new Object[stored.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = H2Cells.cell(row, i + 1);
        }
        return H2Cells.write(cells, key);
    }

    private int place(Column column) {
        List<String> names = stored.stream().map(Stored::name).toList();
        return IntStream.concat(
                        IntStream.range(0, names.size())
                                .filter(i -> names.get(i).equals(column.name())),
                        IntStream.range(0, names.size())
                                .filter(i -> names.get(i).equalsIgnoreCase(column.name())))
                .findFirst()
                .orElseThrow(() -> new SetupException(
                        "Table " + table + " was altered or dropped while Rowcast was starting.",
                        "Start again when the migration has finished."));
    }

    record Stored(String name, String type, String details) {}
}
