package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.error.ErrorCode;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Bounds what one fetch may bring into the heap. A short query can give a cell of 1 GB, which the driver would allocate
 * before Rowcast saw the row.
 */
final class FetchLimit {

    /** A cell is copied a few times on its way. */
    static final long OF_THE_HEAP = Runtime.getRuntime().maxMemory() / 8;

    private static final Pattern IN_THE_URL = Pattern.compile("[?&]maxResultBuffer=[1-9]");

    private FetchLimit() {}

    /**
     * The driver takes {@code maxResultBuffer} only when it connects. If the URL has none, this reaches into the driver,
     * and if that fails, nothing is read.
     */
    static void set(Connection connection, long bytes) throws SQLException {
        if (IN_THE_URL
                .matcher(Objects.toString(connection.getMetaData().getURL(), ""))
                .find()) {
            return;
        }
        try {
            ClassLoader driver = connection.unwrap(Connection.class).getClass().getClassLoader();
            Class<?> own = Class.forName("org.postgresql.core.BaseConnection", false, driver);
            Object executor = own.getMethod("getQueryExecutor").invoke(connection.unwrap(own));
            Field field = Class.forName("org.postgresql.core.QueryExecutorBase", false, driver)
                    .getDeclaredField("pgStream");
            field.setAccessible(true);
            field.getType()
                    .getMethod("setMaxResultBuffer", String.class)
                    .invoke(field.get(executor), Long.toString(bytes));
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw new SQLException(
                    "Rowcast cannot limit the size of a fetch with this driver. Add maxResultBuffer=12percent to the JDBC URL",
                    e);
        }
    }

    /** If the error is that of the limit, refuses the read. The driver has then lost its place, so the connection ends. */
    static void refuseIfExceeded(Connection connection, SQLException error) throws SQLException {
        if ("08S01".equals(error.getSQLState())
                && Objects.toString(error.getMessage(), "").contains("maxResultBuffer")) {
            connection.abort(Runnable::run);
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "the rows of one fetch take more than the limit, which is an eighth of the heap or the URL's maxResultBuffer");
        }
    }
}
