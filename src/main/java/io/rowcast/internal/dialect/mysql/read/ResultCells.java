package io.rowcast.internal.dialect.mysql.read;

import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.type.SqlType;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.GregorianCalendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gets the server's own types and text out of either driver, which both make others of some. */
final class ResultCells {

    /** In the protocol. */
    private static final int TINY = 1;

    private ResultCells() {}

    static SqlType type(ResultSetMetaData columns, int column) throws SQLException {
        String[] words = Names.lower(columns.getColumnTypeName(column)).split(" ", 2);
        String sign = words.length > 1 ? " unsigned" : "";
        return switch (words[0]) {
            case "boolean" -> MySqlTypes.of("tinyint", "", List.of());
            case "integer" -> MySqlTypes.of("int", sign, List.of());
            case "bit" ->
                MySqlTypes.of(
                        isTinyint(columns, column) ? "tinyint" : "bit", "", List.of(columns.getPrecision(column)));
            case "decimal" -> MySqlTypes.decimal(Math.min(columns.getScale(column), MySqlTypes.MAX_SCALE));
            case "char", "null" -> MySqlTypes.VARCHAR;
            case "binary" -> MySqlTypes.VARBINARY;
            default -> MySqlTypes.of(words[0], sign, List.of());
        };
    }

    static @Nullable String text(ResultSet row, int column) throws SQLException {
        String type = row.getMetaData().getColumnTypeName(column);
        if (type.equals("YEAR")
                || type.equals("BOOLEAN")
                || (type.equals("BIT") && row.getMetaData().getPrecision(column) == 1)) {
            int number = row.getInt(column);
            if (row.wasNull()) {
                return null;
            }
            // MariaDB sends the MIN or MAX of a bit as a digit.
            boolean digit =
                    type.equals("BIT") && (number == '0' || number == '1') && !isTinyint(row.getMetaData(), column);
            return Integer.toString(digit ? number - '0' : number);
        }
        if (type.equals("DATETIME") || type.equals("TIMESTAMP")) {
            return dateTime(row, column);
        }
        boolean bytes =
                type.endsWith("BINARY") || type.endsWith("BLOB") || type.equals("GEOMETRY") || type.equals("VECTOR");
        if (!bytes && !type.equals("BIT")) {
            return row.getString(column);
        }
        byte[] value = row.getBytes(column);
        if (value == null) {
            return null;
        }
        return bytes ? "0x" + HexFormat.of().withUpperCase().formatHex(value) : new BigInteger(1, value).toString();
    }

    /** MariaDB's driver makes the text by way of the JVM's zone, and so moves a time that the clocks skip there. */
    private static @Nullable String dateTime(ResultSet row, int column) throws SQLException {
        String text = row.getString(column);
        if (text == null || text.startsWith("0000") || !row.getClass().getName().startsWith("org.mariadb.")) {
            return text;
        }
        GregorianCalendar utc = GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
        LocalDateTime local =
                LocalDateTime.ofInstant(row.getTimestamp(column, utc).toInstant(), ZoneOffset.UTC);
        String seconds = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local.withNano(0));
        return seconds.replace('T', ' ') + text.substring(seconds.length());
    }

    /** Connector/J calls a {@code tinyint(1)} a bit, and tells them apart only outside JDBC. */
    private static boolean isTinyint(ResultSetMetaData columns, int column) {
        try {
            Object field = ((Object[]) columns.getClass().getMethod("getFields").invoke(columns))[column - 1];
            return Objects.equals(field.getClass().getMethod("getMysqlTypeId").invoke(field), TINY);
        } catch (ReflectiveOperationException anotherDriver) {
            return false;
        }
    }
}
