package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.data.Bits;
import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Makes one table's row changes from Debezium's rows. Columns are found by name, since a row may be older than the catalog. */
final class RowDecoder {

    private static final Set<String> TEXTS =
            Set.of("char", "varchar", "tinytext", "text", "mediumtext", "longtext", "enum", "set", "json");

    final Table table;

    private final List<Column> columns;
    private @Nullable Schema schema;

    /** For each column; null where the row has none that can be read. */
    private @Nullable Field[] fields = {};

    RowDecoder(Table table) {
        this.table = table;
        this.columns = table.columns();
    }

    /** Two for an update with a cell that is not known, which the engine would take to be unchanged. It nets them. */
    List<RowChange> changes(@Nullable Struct before, @Nullable Struct after) {
        @Nullable Object[] old = before == null ? null : cells(before);
        @Nullable Object[] now = after == null ? null : cells(after);
        try {
            return changes(old, now);
        } catch (RowcastException misfit) {
            return changes(withoutMisfits(old), withoutMisfits(now));
        }
    }

    private List<RowChange> changes(@Nullable Object @Nullable [] old, @Nullable Object @Nullable [] now) {
        if (old == null || now == null) {
            return List.of(now == null ? table.delete(Objects.requireNonNull(old)) : table.insert(now));
        }
        return Arrays.asList(now).contains(RowChange.MISSING)
                ? List.of(table.delete(old), table.insert(now))
                : List.of(table.update(old, now));
    }

    /** A cell that is of a column's former type is not known. */
    private @Nullable Object @Nullable [] withoutMisfits(@Nullable Object @Nullable [] row) {
        for (int i = 0; row != null && i < row.length; i++) {
            @Nullable Object[] alone = new Object[row.length];
            Arrays.fill(alone, RowChange.MISSING);
            alone[i] = row[i];
            try {
                table.insert(alone);
            } catch (RowcastException misfit) {
                row[i] = RowChange.MISSING;
            }
        }
        return row;
    }

    @SuppressWarnings("ReferenceEquality") // Debezium keeps a table's schema until DDL replaces it.
    private @Nullable Object[] cells(Struct row) {
        if (row.schema() != schema) {
            schema = row.schema();
            fields = columns.stream()
                    .map(column -> fieldOf(column, row.schema()))
                    .toArray(Field[]::new);
        }
        @Nullable Object[] cells = new Object[fields.length];
        for (int i = 0; i < cells.length; i++) {
            Field field = fields[i];
            // Struct.get would give the column's default for a NULL.
            cells[i] = field == null
                    ? RowChange.MISSING
                    : cell(field.schema().name(), row.getWithoutDefault(field.name()));
        }
        return cells;
    }

    /** The engine holds a geometry and the like as the server's text, which the log does not have. */
    private static @Nullable Field fieldOf(Column column, Schema row) {
        return column.javaType() == String.class && !TEXTS.contains(column.type())
                ? null
                : row.fields().stream()
                        .filter(field -> field.name().equalsIgnoreCase(column.name()))
                        .findFirst()
                        .orElse(null);
    }

    private static @Nullable Object cell(@Nullable String schemaName, @Nullable Object value) {
        if (schemaName == null || value == null) {
            return value;
        }
        if (ExactValues.hasEncoded(schemaName)) {
            return ExactValues.decode(schemaName, (Long) value);
        }
        if (schemaName.equals(Bits.LOGICAL_NAME)) {
            BigInteger number = BigInteger.ZERO;
            byte[] lowestFirst = (byte[]) value;
            for (int i = lowestFirst.length - 1; i >= 0; i--) {
                number = number.shiftLeft(Byte.SIZE).add(BigInteger.valueOf(Byte.toUnsignedInt(lowestFirst[i])));
            }
            return number;
        }
        return value;
    }
}
