package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.error.ErrorCode;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;

/**
 * Bounds what one fetch may bring into the heap. A short query can give a cell of 1 GB, which the driver would allocate
 * before Rowcast saw the row.
 */
final class FetchLimit {

    /** A cell is copied a few times on its way. */
    static final long OF_THE_HEAP = Runtime.getRuntime().maxMemory() / 8;

    private FetchLimit() {}

    /** Sets the driver's {@code maxResultBuffer}, which it otherwise takes only when it connects. */
    static void set(Connection connection, long bytes) throws SQLException {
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
        } catch (ReflectiveOperationException e) {
            throw new SQLException("Rowcast cannot limit the size of a fetch with this version of the driver", e);
        }
    }

    /** If the error is that of the limit, refuses the read. The driver has then lost its place, so the connection ends. */
    static void refuseIfExceeded(Connection connection, SQLException error) throws SQLException {
        if ("08S01".equals(error.getSQLState())
                && Objects.toString(error.getMessage(), "").contains("maxResultBuffer")) {
            connection.abort(Runnable::run);
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "the rows of one fetch take more than an eighth of the heap, which is the limit");
        }
    }
}
