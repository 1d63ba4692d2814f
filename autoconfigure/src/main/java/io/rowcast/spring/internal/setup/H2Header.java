package io.rowcast.spring.internal.setup;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RandomAccessStore;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Makes the header of an H2 file point at the last commit. Once H2 2.5.252 uses freed space again, its header lags, and
 * recovery after a kill stops short of commits that were written and synced. No SQL statement writes the header.
 */
public final class H2Header {

    private static final @Nullable Method WRITE =
            ReflectionUtils.findMethod(RandomAccessStore.class, "writeStoreHeader");

    private H2Header() {}

    /** Returns once all that has been committed would survive a power cut. */
    public static void harden(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("checkpoint");
            write(connection);
            statement.execute("checkpoint sync");
        }
    }

    /** Does nothing for a database in memory, or in another process. */
    private static void write(Connection connection) throws SQLException {
        if (!(connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal session)) {
            return;
        }
        try {
            MVStore store = session.getDatabase().getStore().getMvStore();
            if (store.getFileStore() instanceof RandomAccessStore file) {
                Method write = WRITE;
                if (write == null) {
                    throw new SQLException("this version of H2 cannot be made to keep its commits. Use H2 2.5");
                }
                ReflectionUtils.makeAccessible(write);
                store.executeFilestoreOperation(() -> ReflectionUtils.invokeMethod(write, file));
            }
        } catch (RuntimeException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }
}
