package io.rowcast.throwaway.mysql;

import io.rowcast.throwaway.common.Folders;
import io.rowcast.throwaway.common.ReservedPort;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL or MariaDB server on a free loopback port, with whole rows in its binary log and its files in a temporary folder.
 * User {@code root} needs no password. Sessions are in UTC, unless they choose {@code SYSTEM}, which is {@link #SYSTEM_ZONE}.
 */
public final class ThrowawayMySql implements AutoCloseable {

    public static final String SYSTEM_ZONE = "Europe/Berlin";

    private static final int START_SECONDS = 180;
    private static final List<String> OPTIONS = List.of(
            "--bind-address=127.0.0.1",
            "--server-id=1",
            "--log-bin=binlog",
            "--binlog-format=ROW",
            "--binlog-row-image=FULL",
            "--sync-binlog=0",
            "--innodb-flush-log-at-trx-commit=2",
            "--performance-schema=OFF",
            "--default-time-zone=+00:00");

    private static final Map<Product, ThrowawayMySql> SHARED = new EnumMap<>(Product.class);

    private final Product product;
    private final Path home;
    private final ReservedPort port;
    private final AtomicInteger databases = new AtomicInteger();
    private @Nullable Process process;
    private boolean closed;

    private ThrowawayMySql(Product product) throws IOException {
        this.product = product;
        this.home = Files.createTempDirectory("rowcast-" + product.scheme());
        this.port = new ReservedPort();
    }

    /** One server of a product for all the tests in this JVM. It stops when the JVM does. */
    public static synchronized ThrowawayMySql shared(Product product) {
        return SHARED.computeIfAbsent(product, ThrowawayMySql::start);
    }

    /** Starts a server whose command line also has these options. It stops with the JVM at the latest. */
    public static ThrowawayMySql start(Product product, String... options) {
        try {
            ThrowawayMySql server = new ThrowawayMySql(product);
            Runtime.getRuntime().addShutdownHook(new Thread(server::close, "throwaway-mysql-stop"));
            server.run(server.command(product.initialiser()));
            server.launch(List.of(options));
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(product + " did not start: " + e.getMessage(), e);
        }
    }

    public int port() {
        return port.number();
    }

    /** The JDBC URL of a database, for the product's own driver and with the user in it. */
    public String url(String database) {
        return "jdbc:" + product.scheme() + "://127.0.0.1:" + port() + "/" + database + "?user=root&sslMode="
                + (product == Product.MYSQL ? "DISABLED" : "disable");
    }

    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(url(database));
    }

    /** Creates an empty database and returns its name. */
    public String createDatabase() {
        String name = "db" + databases.incrementAndGet();
        execute("", "create database " + name);
        return name;
    }

    /** Runs SQL, which may be several statements, on a connection of its own. */
    public void execute(String database, String sql) {
        try (Connection connection = DriverManager.getConnection(url(database) + "&allowMultiQueries=true");
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            boolean more = statement.execute(sql);
            while (more || statement.getUpdateCount() >= 0) {
                more = statement.getMoreResults();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** What the product's {@code mysqldump} prints for these arguments. */
    public String dump(String... arguments) throws IOException {
        Path file = Files.createTempFile(home, "dump", ".sql");
        List<String> command = new ArrayList<>(List.of(
                product.dump().toString(),
                "--no-defaults",
                "--host=127.0.0.1",
                "--port=" + port(),
                "--user=root",
                "--result-file=" + file));
        command.addAll(List.of(arguments));
        run(command);
        return Files.readString(file);
    }

    /** Stops the server and deletes its files. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
        try {
            port.close();
            Folders.delete(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> command(List<String> start) {
        List<String> command = new ArrayList<>(start);
        command.addAll(product.storageOptions());
        command.addAll(List.of("--datadir=" + home.resolve("data"), "--tmpdir=" + home));
        if ("root".equals(System.getProperty("user.name"))) {
            command.add("--user=root");
        }
        return command;
    }

    private synchronized void launch(List<String> options) throws IOException {
        List<String> command = command(List.of(product.server().toString(), "--no-defaults"));
        command.addAll(List.of("--port=" + port(), "--socket=" + home.resolve("socket")));
        Stream.of(OPTIONS, product.serverOptions(), options).forEach(command::addAll);
        Path log = home.resolve("server.log");
        Process server = spawn(command, log);
        process = server;
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(START_SECONDS);
        while (!answers()) {
            if (hasEnded(server, 100) || System.nanoTime() - deadline > 0) {
                throw new IOException(Files.readString(log));
            }
        }
    }

    private boolean answers() {
        try (Connection connection = connect("")) {
            return connection.isValid(START_SECONDS);
        } catch (SQLException notYet) {
            return false;
        }
    }

    private void run(List<String> command) throws IOException {
        Path log = Files.createTempFile(home, "program", ".log");
        Process program = spawn(command, log);
        if (!hasEnded(program, TimeUnit.SECONDS.toMillis(START_SECONDS)) || program.exitValue() != 0) {
            program.destroyForcibly();
            throw new IOException(command.get(0) + " failed: " + Files.readString(log));
        }
    }

    private Process spawn(List<String> command, Path log) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("TZ", SYSTEM_ZONE);
        return builder.start();
    }

    private static boolean hasEnded(Process program, long millis) throws InterruptedIOException {
        try {
            return program.waitFor(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the server");
        }
    }
}
