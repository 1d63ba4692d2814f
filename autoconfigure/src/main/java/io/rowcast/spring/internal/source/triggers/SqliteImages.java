package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.LenientRows;
import java.nio.charset.Charset;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of SQLite's as text that plain SQL can write, so that the triggers work in any program. Each cell is a letter for its
 * storage class and then its value, with commas in between.
 */
final class SqliteImages implements RowImages {

    private final Table table;
    private final Charset encoding;

    SqliteImages(Table table, Charset encoding) {
        this.table = table;
        this.encoding = encoding;
    }

    /** The key and the image of a row, as two expressions. */
    static String sql(Table table, String row) {
        return cells(table.key().isEmpty() ? table.columns() : table.key(), row) + ", " + image(table, row);
    }

    static String image(Table table, String row) {
        return cells(table.columns(), row);
    }

    private static String cells(List<Column> columns, String row) {
        return "cast(" + joined(columns, row) + " as blob)";
    }

    /** By halves, since the depth of an expression is limited. Not by quote(), which cuts a text at a NUL. */
    private static String joined(List<Column> columns, String row) {
        int half = columns.size() / 2;
        if (half > 0) {
            return "(" + joined(columns.subList(0, half), row) + " || ',' || "
                    + joined(columns.subList(half, columns.size()), row) + ")";
        }
        return ("case typeof(%1$s) when 'integer' then 'i' || %1$s when 'real' then 'r' || printf('%%!.20e', %1$s)"
                        + " when 'text' then 't' || hex(%1$s) when 'blob' then 'b' || hex(%1$s) else 'n' end")
                .formatted(row + "." + SqlSession.quote(columns.get(0).name()));
    }

    @Override
    public @Nullable Object[] cells(byte[] image) {
        String[] written = new String(image, encoding).split(",", -1);
        @Nullable Object[] cells = new Object[table.columns().size()];
        Arrays.fill(cells, LenientRows.UNKNOWN);
        for (int i = 0; i < written.length; i++) {
            String value = written[i].substring(1);
            cells[i] = switch (written[i].charAt(0)) {
                case 'i' -> Long.valueOf(value);
                case 'r' -> Double.valueOf(value.replace("Inf", "Infinity"));
                case 't' -> new String(HexFormat.of().parseHex(value), encoding);
                case 'b' -> HexFormat.of().parseHex(value);
                default -> null;
            };
        }
        return cells;
    }

    @Override
    public String selectAll() {
        return "select " + sql(table, "t") + " from " + table.sqlName() + " t";
    }

    @Override
    public Written write(ResultSet row) throws SQLException {
        return new Written(row.getBytes(1), row.getBytes(2));
    }
}
