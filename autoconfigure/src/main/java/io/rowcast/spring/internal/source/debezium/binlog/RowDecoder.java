package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.data.Bits;
import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.source.LenientRows;
import java.math.BigInteger;
import java.util.List;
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
        boolean update = old != null && now != null;
        try {
            return LenientRows.changes(table, old, now, update);
        } catch (RowcastException misfit) {
            LenientRows.forgetMisfits(table, old);
            LenientRows.forgetMisfits(table, now);
            return LenientRows.changes(table, old, now, update);
        }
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
                    ? LenientRows.UNKNOWN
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
