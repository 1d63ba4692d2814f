package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.setup.SetupException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** A store in H2, whose driver the application brings. */
final class H2Database implements StoreDatabase {

    private static final Set<Integer> DATABASE_NOT_FOUND = Set.of(90013, 90146);

    private final String url;
    private final StoreSettings settings;
    private final Driver driver;

    H2Database(String url, StoreSettings settings, @Nullable ClassLoader loader) {
        // H2's own shutdown hook would close the file while listeners still acknowledge.
        boolean decided = has(url, "DB_CLOSE_ON_EXIT") || has(url, "AUTO_SERVER");
        this.url = decided ? url : url + ";DB_CLOSE_ON_EXIT=FALSE";
        this.settings = settings;
        try {
            driver = (Driver)
                    ClassUtils.forName("org.h2.Driver", loader).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new SetupException(
                    "rowcast.store.url names an H2 database, but H2 is not on the class path.",
                    "Add the dependency com.h2database:h2.",
                    e);
        }
    }

    private static boolean has(String url, String option) {
        return url.toUpperCase(Locale.ROOT).contains(";" + option + "=");
    }

    @Override
    public String productName() {
        return "H2";
    }

    @Override
    public Connection connect(Duration lockTimeout) throws SQLException {
        Connection connection = driver.connect(url, settings.credentials());
        try (Statement statement = connection.createStatement()) {
            // By default H2 writes a commit up to half a second after it has returned.
            statement.execute("set write_delay 0");
            // Every commit is synced, so the space that it frees need not be kept for 45 seconds.
            statement.execute("set retention_time 1000");
            statement.execute("set lock_timeout " + lockTimeout.toMillis());
            statement.execute("set query_timeout " + settings.timeout().toMillis());
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public boolean isAbsent() throws SQLException {
        try {
            driver.connect(has(url, "IFEXISTS") ? url : url + ";IFEXISTS=TRUE", settings.credentials())
                    .close();
            return false;
        } catch (SQLException e) {
            if (DATABASE_NOT_FOUND.contains(e.getErrorCode())) {
                return true;
            }
            throw e;
        }
    }

    @Override
    public @Nullable Set<String> tables(Connection connection, String schema) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("""
                select lower(coalesce(table_name, '')) from information_schema.schemata
                left join information_schema.tables on table_schema = schema_name where schema_name = ?""")) {
            statement.setString(1, schema);
            Set<String> names = new HashSet<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    names.add(rows.getString(1));
                }
            }
            return names.isEmpty() ? null : names;
        }
    }

    @Override
    public List<String> missingGrants(Connection connection, String schema, Collection<String> tables) {
        // Only an administrator gets past connect.
        return List.of();
    }

    @Override
    public void lockForMigration(Connection connection) {
        // Only one process can open the file.
    }

    @Override
    public void begin(Connection connection, boolean snapshot) throws SQLException {
        // H2's REPEATABLE READ takes a snapshot of each table by itself.
        int level = snapshot ? Connection.TRANSACTION_SERIALIZABLE : Connection.TRANSACTION_READ_COMMITTED;
        if (connection.getTransactionIsolation() != level) {
            connection.setTransactionIsolation(level);
        }
    }

    @Override
    public int write(Connection connection, List<Write> writes, boolean last) throws SQLException {
        return Write.inBatches(connection, writes);
    }

    @Override
    public void unload(Connection connection) throws SQLException {
        // H2 does so by itself, but too late for deleted rows, and then needs one buffer for all of them.
        try (Statement statement = connection.createStatement()) {
            statement.execute("checkpoint");
        }
    }

    @Override
    public void harden(Connection connection) throws SQLException {
        H2Header.write(connection);
        try (Statement statement = connection.createStatement()) {
            statement.execute("checkpoint sync");
        }
    }
}
