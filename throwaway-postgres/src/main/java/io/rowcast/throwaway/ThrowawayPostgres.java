package io.rowcast.throwaway;

import io.rowcast.throwaway.common.ReservedPort;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server on a free loopback port, with logical replication on and its files in a temporary folder. It
 * is the installed server where there is one, else zonky's embedded binaries. User {@code postgres} needs no password.
 */
public final class ThrowawayPostgres implements AutoCloseable {

    private static final Map<String, String> DEFAULT_SETTINGS = Map.of(
            "listen_addresses", "127.0.0.1",
            "wal_level", "logical",
            "max_replication_slots", "100",
            "max_wal_senders", "50",
            "max_connections", "200",
            "fsync", "off",
            // With "off", a commit reaches the stream only when the WAL writer next wakes.
            "synchronous_commit", "on");

    private static @Nullable ThrowawayPostgres shared;

    private final int port;
    private final Server server;
    private final AtomicInteger databases = new AtomicInteger();

    private ThrowawayPostgres(int port, Server server) {
        this.port = port;
        this.server = server;
    }

    /** One server for all the tests in this JVM. It stops when the JVM does. */
    public static synchronized ThrowawayPostgres shared() {
        if (shared == null) {
            shared = start(Map.of());
        }
        return shared;
    }

    /** Starts a server whose {@code postgresql.conf} also has these settings. */
    public static ThrowawayPostgres start(Map<String, String> settings) {
        return start(settings, ThrowawayPostgres::atExit);
    }

    /** The same, with the programs in this folder, such as {@link PostgresPrograms#newestServer}. */
    public static ThrowawayPostgres start(Path programs, Map<String, String> settings) {
        return start(programs, settings, ThrowawayPostgres::atExit);
    }

    /** Starts a server and hands over the task that stops it, for a caller that orders its own shutdown. */
    public static ThrowawayPostgres start(Map<String, String> settings, Consumer<Runnable> atExit) {
        return start(PostgresPrograms.installedServer().orElse(null), settings, atExit);
    }

    /**
     * Starts the embedded binaries, whose version is the same on every machine, on files that outlast the server. An empty folder is
     * initialised.
     */
    public static ThrowawayPostgres embeddedIn(Path data, Map<String, String> settings) throws IOException {
        try (ReservedPort port = new ReservedPort()) {
            EmbeddedPostgres.Builder builder =
                    EmbeddedPostgres.builder().setPort(port.number()).setDataDirectory(data);
            return embedded(builder.setCleanDataDirectory(false), settings, ThrowawayPostgres::atExit);
        }
    }

    private static void atExit(Runnable stop) {
        Runtime.getRuntime().addShutdownHook(new Thread(stop, "throwaway-postgres-stop"));
    }

    private static ThrowawayPostgres start(
            @Nullable Path programs, Map<String, String> settings, Consumer<Runnable> atExit) {
        Map<String, String> all = new HashMap<>(DEFAULT_SETTINGS);
        all.putAll(settings);
        try {
            if (programs != null) {
                InstalledServer installed = InstalledServer.start(programs, all, atExit);
                return new ThrowawayPostgres(installed.port(), installed);
            }
            return embedded(EmbeddedPostgres.builder(), all, atExit);
        } catch (IOException e) {
            throw new UncheckedIOException("PostgreSQL did not start: " + e.getMessage(), e);
        }
    }

    private static ThrowawayPostgres embedded(
            EmbeddedPostgres.Builder builder, Map<String, String> settings, Consumer<Runnable> atExit)
            throws IOException {
        builder.setLocaleConfig("locale", "C").setPGStartupWait(Duration.ofMinutes(1));
        // zonky's own folder is shared, and belongs to whichever user came first.
        builder.setOverrideWorkingDirectory(new File(
                System.getProperty("java.io.tmpdir"), "rowcast-pg-programs-" + System.getProperty("user.name")));
        DEFAULT_SETTINGS.forEach(builder::setServerConfig);
        settings.forEach(builder::setServerConfig);
        EmbeddedPostgres embedded = builder.setRegisterShutdownHook(false).start();
        ThrowawayPostgres postgres = new ThrowawayPostgres(embedded.getPort(), embedded::close);
        atExit.accept(postgres::close);
        return postgres;
    }

    public int port() {
        return port;
    }

    /** The JDBC URL of a database, with the user in it. */
    public String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
    }

    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(url(database));
    }

    /** Whether it can load a library, such as an output plugin. */
    public boolean hasLibrary(String name) {
        try (Connection connection = connect("postgres");
                Statement statement = connection.createStatement()) {
            statement.execute("load " + statement.enquoteLiteral(name));
            return true;
        } catch (SQLException e) {
            if ("58P01".equals(e.getSQLState())) {
                return false;
            }
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Creates an empty database and returns its name. */
    public String createDatabase() {
        String name = "db" + databases.incrementAndGet();
        execute("postgres", "create database " + name);
        return name;
    }

    /** Runs SQL, which may be several statements, on a connection of its own. */
    public void execute(String database, String sql) {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Shuts an installed server down as an administrator would, and starts it again on the same port. */
    public void restart() throws IOException {
        whileStopped(files -> {});
    }

    /** The same, with something done in between. */
    public void whileStopped(Outage outage) throws IOException {
        server.whileStopped(outage);
    }

    /**
     * Restarts a new, installed server so that its next transaction has this 64-bit id. Start it with {@code autovacuum}
     * off, since its catalogs' frozen horizons do not move along.
     */
    public void restartAtTransaction(long id) throws IOException {
        // Rows that are not frozen could seem to come from the future.
        execute("template1", "vacuum freeze");
        execute("postgres", "vacuum freeze");
        server.restartAtTransaction(id);
    }

    /** Stops an installed server at once, without a checkpoint, and lets it recover on the same port. */
    public void crash() throws IOException {
        server.crash();
    }

    /** Stops the server and deletes its files. */
    @Override
    public void close() {
        try {
            server.stop();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What happens while the server is down. */
    public interface Outage {
        void run(DataFolder files) throws IOException;
    }
}
