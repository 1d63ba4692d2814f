package io.rowcast.spring.internal.store.database;

import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** A store in SQLite, whose driver the application brings, with Hibernate's community dialect. */
public final class SqliteDatabase implements StoreDatabase {

    public static final String PRODUCT = "SQLite";

    private static final String DIALECT = "org.hibernate.community.dialect.SQLiteDialect";
    private static final int BUSY = 5;
    private static final int CANNOT_OPEN = 14;

    /** Read and write, by a name that may be a URI, but do not create. */
    private static final String OPEN_EXISTING = "66";

    /** SQLite's pauses grow while it waits, and a writer that never waits long would always come first. */
    private static final int BUSY_MILLIS = 8;

    private final Opener opener;
    private final Duration timeout;

    public SqliteDatabase(Connections application, Duration timeout) {
        this.opener = mayCreate -> application.open();
        this.timeout = timeout;
    }

    public SqliteDatabase(String url, Duration timeout, @Nullable ClassLoader loader) {
        Driver driver = StoreDatabase.driver("org.sqlite.JDBC", "org.xerial:sqlite-jdbc", loader);
        this.timeout = timeout;
        this.opener = mayCreate -> {
            Properties properties = new Properties();
            properties.setProperty("transaction_mode", "DEFERRED");
            properties.setProperty(mayCreate ? "journal_mode" : "open_mode", mayCreate ? "WAL" : OPEN_EXISTING);
            return driver.connect(url, properties);
        };
    }

    /** SQLite has no SQLSTATEs. Those that the store looks for are told from the message. */
    static @Nullable String stateOf(String message) {
        return Map.of(
                        "[SQLITE_CONSTRAINT_NOTNULL]", "23502",
                        "[SQLITE_CONSTRAINT_PRIMARYKEY]", "23505",
                        "[SQLITE_BUSY", "55P03",
                        "[SQLITE_CORRUPT", "XX001",
                        "[SQLITE_NOTADB]", "XX001",
                        "[SQLITE_ERROR] SQL error or missing database (no such", "42P01")
                .entrySet()
                .stream()
                .filter(start -> message.startsWith(start.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    @Override
    public String productName() {
        return PRODUCT;
    }

    @Override
    public String schema(String configured) {
        return "main";
    }

    @Override
    public Map<String, Object> hibernateSettings() {
        if (!ClassUtils.isPresent(DIALECT, SqliteDatabase.class.getClassLoader())) {
            throw new SetupException(
                    "Durable subscriptions on SQLite need Hibernate's dialect for it, which is not on the class path.",
                    "Add the dependency org.hibernate.orm:hibernate-community-dialects.");
        }
        return Map.of("hibernate.dialect", DIALECT);
    }

    @Override
    public Connection connect(Duration lockTimeout) throws SQLException {
        Connection connection = opener.open(true);
        try (Statement statement = connection.createStatement()) {
            if (!new SqlSession(connection).texts("pragma journal_mode").contains("wal")) {
                throw new SetupException(
                        "The store's SQLite database cannot be put in WAL mode.",
                        "Name a file on a local file system.");
            }
            statement.execute("pragma synchronous = full");
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public boolean isAbsent() throws SQLException {
        return opener.failsWith(code -> code == CANNOT_OPEN);
    }

    @Override
    public Set<String> tables(Connection connection, String schema) throws SQLException {
        return Set.copyOf(
                new SqlSession(connection).texts("select lower(name) from main.sqlite_master where type = 'table'"));
    }

    @Override
    public List<String> missingGrants(Connection connection, String schema, Collection<String> tables) {
        return List.of();
    }

    @Override
    public void lockForMigration(Connection connection) {
        // A transaction that writes is the only one.
    }

    /** One that writes takes the lock first. After a read, SQLite would refuse it at once instead of waiting. */
    @Override
    public void begin(Connection connection, boolean snapshot, boolean writes) throws SQLException {
        if (!writes) {
            return;
        }
        SqlSession session = new SqlSession(connection);
        Deadline deadline = Deadline.after(timeout);
        // The driver always has a deferred transaction open.
        session.execute("rollback");
        session.execute("pragma busy_timeout = " + BUSY_MILLIS);
        while (true) {
            try {
                session.execute("begin immediate");
                session.execute("pragma busy_timeout = " + timeout.toMillis());
                return;
            } catch (SQLException e) {
                if (e.getErrorCode() != BUSY
                        || deadline.hasPassed()
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
            }
        }
    }

    @Override
    public String element(String index) {
        return "(? ->> " + index + ")";
    }

    @Override
    public Object array(Long[] elements) {
        return Arrays.toString(elements);
    }

    @Override
    public void harden(Connection connection) {
        // Each commit is synced.
    }
}
