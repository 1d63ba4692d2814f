package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;
import static io.rowcast.engine.RowChange.MISSING;

import io.rowcast.RowcastException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the rows in wal2json's changes. A column that a new row leaves out is unchanged. */
final class Wal2JsonRows {

    /** Not a domain's name, since the values of a domain are strings under any options. */
    private static final Pattern NUMBER_TYPE = Pattern.compile(
            "smallint|integer|bigint|int[248]|real|double precision|float[48]|numeric(\\([-\\d,]+\\))?");

    static final String FINITE = "finite-numbers";

    private final DateStyles dates;
    private final boolean finite;

    Wal2JsonRows(ParserSettings settings) {
        this.dates = new DateStyles(settings);
        this.finite = "true".equals(settings.choice(FINITE, "true", "false"));
    }

    /** Of version 1. */
    @Nullable
    Object[] newRow(StreamTable table, JsonObject change) {
        return row(table, zipped(change, "column"), MISSING);
    }

    /** Of version 1, which leaves NULLs out of an old row. */
    @Nullable
    Object[] oldKeys(StreamTable table, JsonObject change) {
        JsonObject old = change.optionalObject("oldkeys");
        return old == null
                ? table.rowOf(MISSING)
                : row(table, zipped(old, "key"), table.surelyHasOldRows() ? null : MISSING);
    }

    /** Of version 2. */
    @Nullable
    Object[] columns(StreamTable table, JsonObject change) {
        return row(table, listed(change.array("columns")), MISSING);
    }

    /** Of version 2. */
    @Nullable
    Object[] identity(StreamTable table, JsonObject change) {
        List<?> old = change.optionalArray("identity");
        return row(table, listed(old == null ? List.of() : old), MISSING);
    }

    private static List<Cell> zipped(JsonObject holder, String prefix) {
        List<?> names = holder.array(prefix + "names");
        List<?> values = holder.array(prefix + "values");
        List<?> types = holder.optionalArray(prefix + "types");
        if (names.size() != values.size() || (types != null && types.size() != names.size())) {
            throw malformed("'" + prefix + "names', '" + prefix + "types' and '" + prefix + "values' differ in length");
        }
        List<Cell> cells = new ArrayList<>(names.size());
        for (int i = 0; i < names.size(); i++) {
            if (!(names.get(i) instanceof String name)) {
                throw malformed("an element of '" + prefix + "names' is not a string");
            }
            cells.add(new Cell(name, types == null ? null : types.get(i), values.get(i)));
        }
        return cells;
    }

    private static List<Cell> listed(List<?> columns) {
        List<Cell> cells = new ArrayList<>(columns.size());
        for (Object element : columns) {
            JsonObject column = JsonObject.of(element, "a column");
            if (!column.has("value")) {
                throw malformed("a column lacks 'value'");
            }
            cells.add(new Cell(column.text("name"), column.get("type"), column.get("value")));
        }
        return cells;
    }

    private @Nullable Object[] row(StreamTable table, List<Cell> cells, @Nullable Object omitted) {
        @Nullable Object[] row = table.rowOf(omitted);
        @Nullable Boolean quoted = null;
        for (Cell cell : cells) {
            int position = table.positionOf(cell.name());
            if (position < 0) {
                continue;
            }
            Class<?> type = table.column(position).javaType();
            Object value = cell.value();
            try {
                if (value != null) {
                    row[position] =
                            type == Object.class ? SqliteCells.ofWal2Json(value, cell.type()) : value(type, value);
                } else if (!finite && (type == BigDecimal.class || type == Double.class || type == Float.class)) {
                    // NaN and the infinities are null too, unless numbers are written as strings.
                    quoted = quoted == null ? cells.stream().anyMatch(Cell::isQuotedNumber) : quoted;
                    row[position] = quoted ? null : StreamTable.UNKNOWN;
                } else {
                    row[position] = null;
                }
            } catch (RowcastException refusal) {
                if (!table.isLive()) {
                    throw table.about(position, refusal);
                }
                row[position] = StreamTable.UNKNOWN;
            }
        }
        return row;
    }

    private Object value(Class<?> type, Object value) {
        if (value instanceof String text) {
            return type == byte[].class && !text.startsWith("\\x") ? "\\x" + text : dates.toIso(type, text);
        }
        if (value instanceof JsonNumber number && type != byte[].class) {
            return number.text();
        }
        if (value instanceof Boolean) {
            return value;
        }
        throw malformed("wal2json does not write a value of its type like this");
    }

    private record Cell(
            String name, @Nullable Object type, @Nullable Object value) {

        boolean isQuotedNumber() {
            return value instanceof String
                    && type instanceof String text
                    && NUMBER_TYPE.matcher(text).matches();
        }
    }
}
