package io.rowcast.throwaway;

import io.rowcast.throwaway.common.Folders;
import io.rowcast.throwaway.common.ReservedPort;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs the installed PostgreSQL in a temporary folder. It refuses to run as root, so root runs it as nobody. */
final class InstalledServer implements Server {

    private static final String UNPRIVILEGED_USER = "nobody";
    private static final int TRANSACTIONS_PER_SEGMENT = 1 << 20;

    private final Path programs;
    private final Path home;
    private final ReservedPort port;
    private final boolean root = "root".equals(System.getProperty("user.name"));
    private boolean stopped;

    private InstalledServer(Path programs, Path home, ReservedPort port) {
        this.programs = programs;
        this.home = home;
        this.port = port;
    }

    static InstalledServer start(Path programs, Map<String, String> settings, Consumer<Runnable> atExit)
            throws IOException {
        InstalledServer server =
                new InstalledServer(programs, Files.createTempDirectory("rowcast-pg"), new ReservedPort());
        server.initialise(settings);
        atExit.accept(server::stopAtExit);
        server.launch();
        return server;
    }

    int port() {
        return port.number();
    }

    @Override
    public synchronized void whileStopped(ThrowawayPostgres.Outage outage) throws IOException {
        run("pg_ctl", "stop", "--wait", "--mode=fast", "--pgdata=data");
        try {
            outage.run(new DataFolder(home));
        } finally {
            launch();
        }
        if (Files.exists(home.resolve(DataFolder.STANDBY_SIGNAL))) {
            run("pg_ctl", "promote", "--wait", "--pgdata=data");
        }
    }

    @Override
    public synchronized void restartAtTransaction(long id) throws IOException {
        long xid = id & 0xFFFF_FFFFL;
        run("pg_ctl", "stop", "--wait", "--mode=fast", "--pgdata=data");
        run(
                "pg_resetwal",
                "--epoch=" + (id >>> 32),
                "--next-transaction-id=" + xid,
                "--oldest-transaction-id=" + xid,
                "--pgdata=data");
        // The server expects the commit log to reach that far: two bits for each transaction.
        Path segment = home.resolve("data/pg_xact/%04X".formatted(xid / TRANSACTIONS_PER_SEGMENT));
        Files.write(segment, new byte[TRANSACTIONS_PER_SEGMENT / 4]);
        Files.setOwner(segment, Files.getOwner(home));
        launch();
    }

    @Override
    public synchronized void crash() throws IOException {
        run("pg_ctl", "stop", "--wait", "--mode=immediate", "--pgdata=data");
        launch();
    }

    @Override
    public synchronized void stop() throws IOException {
        if (stopped) {
            return;
        }
        stopped = true;
        if (Files.exists(home.resolve("data/postmaster.pid"))) {
            run("pg_ctl", "stop", "--wait", "--mode=immediate", "--pgdata=data");
        }
        port.close();
        Folders.delete(home);
    }

    private void launch() throws IOException {
        run("pg_ctl", "start", "--wait", "--pgdata=data", "--log=server.log");
    }

    private void stopAtExit() {
        try {
            stop();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void initialise(Map<String, String> settings) throws IOException {
        if (root) {
            Files.setOwner(
                    home,
                    home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED_USER));
        }
        // Only Linux is sure to have C.UTF-8, under which lower() and upper() know more than ASCII.
        String locale = "Linux".equals(System.getProperty("os.name")) ? "C.UTF-8" : "C";
        run(
                "initdb",
                "--pgdata=data",
                "--username=postgres",
                "--auth=trust",
                "--encoding=UTF8",
                "--locale=" + locale,
                "--no-sync");
        List<String> lines = new ArrayList<>(List.of("port = " + port.number(), "unix_socket_directories = ''"));
        Path configuration = home.resolve("data/postgresql.conf");
        // Recent minor versions load only the plugins that are listed, and older ones refuse the setting.
        if (Files.readString(configuration).contains("output_plugin_libraries")) {
            lines.add("output_plugin_libraries = 'pgoutput, test_decoding, wal2json'");
        }
        settings.forEach((name, value) -> lines.add(name + " = '" + value + "'"));
        Files.write(configuration, lines, StandardOpenOption.APPEND);
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (root) {
            command.addAll(List.of("setpriv", "--reuid=" + UNPRIVILEGED_USER, "--regid=65534", "--clear-groups"));
        }
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Path output = home.resolve(program + ".log");
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            if (process.waitFor() != 0) {
                Path log = home.resolve("server.log");
                throw new IOException(program + " failed: " + Files.readString(output)
                        + (Files.exists(log) ? Files.readString(log) : ""));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for " + program);
        }
    }
}
