package io.rowcast.spring.internal.store.database;

import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.H2Header;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store in H2, whose driver the application brings. */
public final class H2Database implements StoreDatabase {

    private static final List<Lock> TURNS =
            Stream.<Lock>generate(() -> new ReentrantLock(true)).limit(64).toList();

    private static final Set<Integer> DATABASE_NOT_FOUND = Set.of(90013, 90146);

    private final StoreSettings settings;
    private final Opener opener;
    private final boolean own;

    /** Null unless the store is all that is in a file. */
    private final @Nullable Lock writer;

    /** In the application's database, whose settings it leaves alone. */
    public H2Database(Connections application, StoreSettings settings) {
        this.settings = settings;
        this.opener = mayCreate -> application.open();
        this.own = false;
        this.writer = null;
    }

    public H2Database(String url, StoreSettings settings, @Nullable ClassLoader loader) {
        // H2's own shutdown hook would close the file while listeners still acknowledge.
        boolean decided = has(url, "DB_CLOSE_ON_EXIT") || has(url, "AUTO_SERVER");
        String full = decided ? url : url + ";DB_CLOSE_ON_EXIT=FALSE";
        Driver driver = StoreDatabase.driver("org.h2.Driver", "com.h2database:h2", loader);
        this.settings = settings;
        this.opener = mayCreate -> driver.connect(
                mayCreate || has(url, "IFEXISTS") ? full : full + ";IFEXISTS=TRUE", settings.credentials());
        this.own = true;
        this.writer = url.startsWith("jdbc:h2:mem:") ? null : new ReentrantLock(true);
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
        Connection connection = opener.open(true);
        try (Statement statement = connection.createStatement()) {
            if (own) {
                // By default H2 writes a commit up to half a second after it has returned.
                statement.execute("set write_delay 0");
                // Every commit is synced, so the space that it frees need not be kept for 45 seconds.
                statement.execute("set retention_time 1000");
            }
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
    public boolean isShared() {
        return false;
    }

    @Override
    public boolean isAbsent() throws SQLException {
        return opener.failsWith(DATABASE_NOT_FOUND::contains);
    }

    @Override
    public @Nullable Set<String> tables(Connection connection, String schema) throws SQLException {
        List<String> names = new SqlSession(connection).texts("""
                select lower(coalesce(table_name, '')) from information_schema.schemata
                left join information_schema.tables on table_schema = schema_name where schema_name = ?""", schema);
        return names.isEmpty() ? null : Set.copyOf(names);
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

    /** One at a time. If H2 rolls back the lock on a row that another was just committing, it can undo that commit in the row. */
    @Override
    public <T> T onShards(String source, Supplier<T> transaction) {
        return inTurn(TURNS.get(Math.floorMod(source.hashCode(), TURNS.size())), transaction);
    }

    /** One at a time. H2 saves its tables one after another, so a write amid another's save would be half in the file. */
    @Override
    public <T> T writing(Supplier<T> transaction) {
        return writer == null ? transaction.get() : inTurn(writer, transaction);
    }

    private <T> T inTurn(Lock turn, Supplier<T> transaction) {
        try {
            if (!turn.tryLock(settings.timeout().toMillis(), TimeUnit.MILLISECONDS)) {
                throw Failures.unavailable("another write to it did not end within rowcast.store.timeout");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failures.unavailable("the thread was interrupted");
        }
        try {
            return transaction.get();
        } finally {
            turn.unlock();
        }
    }

    @Override
    public void begin(Connection connection, boolean snapshot, boolean writes) throws SQLException {
        // H2's REPEATABLE READ takes a snapshot of each table by itself.
        int level = snapshot ? Connection.TRANSACTION_SERIALIZABLE : Connection.TRANSACTION_READ_COMMITTED;
        if (connection.getTransactionIsolation() != level) {
            connection.setTransactionIsolation(level);
        }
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
        H2Header.harden(connection);
    }
}
