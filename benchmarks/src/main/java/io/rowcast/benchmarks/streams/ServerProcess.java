package io.rowcast.benchmarks.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowcast.benchmarks.harness.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The server's jar, running on a free loopback port with a heap of 512 MB. */
final class ServerProcess implements AutoCloseable {

    static final Path LOG = Path.of("target", "streams-server.log");

    private static final Path JAR = Path.of("..", "server", "target", "rowcast-server.jar");
    private static final Path HISTOGRAM = Path.of("target", "streams-heap.txt");
    private static final Pattern STARTED = Pattern.compile("started on port (\\d+) ");

    private final Process process;

    ServerProcess(String databaseUrl, int subscriptions, List<String> jvmFlags) throws IOException {
        if (!Files.exists(JAR)) {
            throw new UsageException("The server is not built yet. Run once without --no-build.");
        }
        List<String> command = new ArrayList<>(List.of(tool("java"), "-Xmx512m", "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(jvmFlags);
        command.addAll(List.of(
                "-jar",
                JAR.toString(),
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.datasource.url=" + databaseUrl,
                "--rowcast.source.tables=orders,archive",
                "--rowcast.http.allow-anonymous=true",
                "--rowcast.http.max-subscriptions=" + subscriptions,
                "--rowcast.http.max-subscriptions-per-caller=" + subscriptions,
                // The stalled clients are to be still there when the heap is measured.
                "--rowcast.http.stall-timeout=1h",
                "--server.tomcat.connection-timeout=1h"));
        for (StreamQuery query : StreamQuery.values()) {
            command.add("--rowcast.http.queries." + query.route() + "=" + query.sql());
        }
        Process started = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(LOG.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(started::destroyForcibly));
        process = started;
    }

    int awaitPort() throws IOException, InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
        while (System.nanoTime() - deadline < 0 && !process.waitFor(200, TimeUnit.MILLISECONDS)) {
            Matcher started = STARTED.matcher(new String(Files.readAllBytes(LOG), UTF_8));
            if (started.find()) {
                return Integer.parseInt(started.group(1));
            }
        }
        throw new IllegalStateException("The server did not start; see benchmarks/" + LOG);
    }

    /** What stays after a full collection. The histogram is kept, to show what it consists of. */
    long liveMegabytes() throws IOException {
        List<String> histogram = ask("GC.class_histogram");
        Files.write(HISTOGRAM, histogram);
        String total = histogram.stream()
                .filter(line -> line.startsWith("Total"))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The server gave no histogram: " + histogram));
        return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)) >> 20;
    }

    /** Java threads, without those of the collector. */
    long threads() throws IOException {
        return ask("Thread.print").stream()
                .filter(line -> line.matches("\".*\" #\\d+ .*"))
                .count();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
    }

    private List<String> ask(String question) throws IOException {
        if (!process.isAlive()) {
            throw new IllegalStateException("The server has ended; see benchmarks/" + LOG);
        }
        Process jcmd = new ProcessBuilder(tool("jcmd"), Long.toString(process.pid()), question)
                .redirectErrorStream(true)
                .start();
        return new String(jcmd.getInputStream().readAllBytes(), UTF_8).lines().toList();
    }

    private static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
