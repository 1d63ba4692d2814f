package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.MySqlConnections;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.H2Database;
import io.rowcast.spring.internal.store.database.Migrations;
import io.rowcast.spring.internal.store.database.MySqlDatabase;
import io.rowcast.spring.internal.store.database.PostgresDatabase;
import io.rowcast.spring.internal.store.database.SqliteDatabase;
import io.rowcast.spring.internal.store.database.StoreDatabase;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StoreException.Kind;
import io.rowcast.spring.internal.store.database.StorePool;
import io.rowcast.spring.internal.store.database.StoreSettings;
import java.security.SecureRandom;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Finds, creates and opens the store of one source. Holds nothing open itself. */
public final class Stores {

    private final StoreSettings settings;
    private final SetupSettings setup;
    private final String source;
    private final Connections connections;
    private final Threads threads;

    /**
     * @param source the name of the slot and the publication
     * @param connections to the application's database, outside its pool
     */
    public Stores(
            StoreSettings settings, SetupSettings setup, String source, Connections connections, Threads threads) {
        this.settings = settings;
        this.setup = setup;
        this.source = source;
        this.connections = connections;
        this.threads = threads;
    }

    /**
     * Starts no Hibernate and runs no DDL.
     *
     * @throws SetupException if there are tables that this release or this role cannot read
     * @throws StoreException if the database cannot be reached
     */
    public boolean exists() {
        return explained(() -> {
            StoreDatabase database = database();
            try (StorePool pool = onePool(database)) {
                return !database.isAbsent() && new Migrations(database, pool, settings).holds(source);
            }
        });
    }

    /**
     * Creates or migrates what is missing. The caller closes it.
     *
     * @throws SetupException if somebody has to act first, as when the store is a later release's or lacks its tables
     * @throws StoreException if it cannot be reached
     */
    public Store open() {
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        return open(secret);
    }

    /** The same, with the key secret that the store gets if it has yet to be created. */
    public Store open(byte[] keySecret) {
        return explained(() -> {
            StoreDatabase database = database();
            StorePool commits = onePool(database);
            try {
                Migrations migrations = new Migrations(database, commits, settings);
                migrations.migrate(mayRunDdl(database));
                byte[] newSecret = migrations.holds(source) ? null : keySecret;
                return JpaStore.open(database, commits, settings, source, newSecret, threads);
            } catch (SQLException | RuntimeException e) {
                commits.close();
                throw e;
            }
        });
    }

    /**
     * The caller closes it.
     *
     * @param create whether to create or migrate the tables, and refuse as {@link #open} does. Otherwise it touches nothing yet
     */
    public RelayTables relay(boolean create) {
        return explained(() -> {
            StoreDatabase database = database();
            StorePool pool = onePool(database);
            Migrations migrations = new Migrations(database, pool, settings);
            try {
                if (create) {
                    migrations.migrate(mayRunDdl(database));
                }
                return new RelayTables(pool, migrations, settings.quotedSchema(database), source);
            } catch (SQLException | RuntimeException e) {
                pool.close();
                throw e;
            }
        });
    }

    /** Creates the tables if they are missing. Null if no other process can have the store open. The caller closes it. */
    public @Nullable Mailbox mailbox() {
        StoreDatabase database = explained(this::database);
        if (!database.isShared()) {
            return null;
        }
        return explained(() -> {
            StorePool pool = onePool(database);
            try {
                new Migrations(database, pool, settings).migrate(mayRunDdl(database));
                return new Mailbox(pool, settings.quotedSchema(database), source);
            } catch (SQLException | RuntimeException e) {
                pool.close();
                throw e;
            }
        });
    }

    /** Refuses as {@link #open} would for tables that it may not make, and changes nothing. */
    public void verify() {
        explained(() -> {
            StoreDatabase database = database();
            if (!mayRunDdl(database)) {
                try (StorePool pool = onePool(database)) {
                    new Migrations(database, pool, settings).migrate(false);
                }
            }
            return true;
        });
    }

    public Threads threads() {
        return threads;
    }

    private boolean mayRunDdl(StoreDatabase database) throws SQLException {
        return !setup.verifyOnly() || !isSourceDatabase(database);
    }

    private StorePool onePool(StoreDatabase database) {
        return new StorePool(database, 1, settings.timeout(), settings.timeout());
    }

    private StoreDatabase database() throws SQLException {
        String url = settings.url();
        if (url == null) {
            return applicationDatabase();
        }
        if (url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:")) {
            return new MySqlDatabase(new MySqlConnections("MySQL", url, settings::credentials), settings.timeout());
        }
        if (url.startsWith("jdbc:sqlite:")) {
            return new SqliteDatabase(url, settings.timeout(), threads.classLoader());
        }
        return url.startsWith("jdbc:h2:")
                ? new H2Database(url, settings, threads.classLoader())
                : new PostgresDatabase(new DirectConnections(url, settings::credentials), settings.timeout());
    }

    private StoreDatabase applicationDatabase() throws SQLException {
        if (connections instanceof MySqlConnections mySql) {
            return new MySqlDatabase(mySql, settings.timeout());
        }
        if (connections instanceof DirectConnections postgres) {
            return new PostgresDatabase(postgres, settings.timeout());
        }
        if (connections.productName().equals("H2")) {
            return new H2Database(connections, settings);
        }
        if (connections.productName().equals(SqliteDatabase.PRODUCT)) {
            return new SqliteDatabase(connections, settings.timeout());
        }
        throw new SetupException(
                "Rowcast cannot keep its store in " + connections.productName() + ".", "Set rowcast.store.url.");
    }

    private boolean isSourceDatabase(StoreDatabase database) throws SQLException {
        return settings.url() == null
                || (database instanceof PostgresDatabase postgres
                        && connections instanceof DirectConnections source
                        && postgres.isAt(source));
    }

    private static <T> T explained(Step<T> step) {
        StoreException failure;
        try {
            return step.run();
        } catch (SQLException e) {
            failure = Failures.of(e);
        } catch (StoreException e) {
            failure = e;
        }
        if (failure.kind() != Kind.UNUSABLE) {
            throw failure;
        }
        String message = String.valueOf(failure.getMessage());
        int remedy = message.lastIndexOf(". ");
        throw new SetupException(message.substring(0, remedy + 1), message.substring(remedy + 2), failure);
    }

    private interface Step<T> {
        T run() throws SQLException;
    }
}
