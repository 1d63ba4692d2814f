package io.rowcast.benchmarks.streams;

import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import io.rowcast.benchmarks.harness.UsageException;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.openjdk.jmh.runner.RunnerException;
import tools.jackson.databind.JsonNode;

/** Many streams on one server with a small heap, while writes go on. It fails unless every one ends up right. */
public final class StreamsSuite implements Suite {

    private static final int USUAL_SIZE = 5000;
    private static final int MAX_SIZE = 15_000;

    /** The baseline's streams. */
    private static final int FEW = 100;

    private final Queue<Long> delays = new ConcurrentLinkedQueue<>();

    @Override
    public void run(RunOptions options) throws RunnerException {
        if (options.sizes().stream().anyMatch(size -> size > MAX_SIZE)) {
            throw new UsageException("The server takes at most " + MAX_SIZE + " streams in this benchmark.");
        }
        Duration phase = Duration.ofSeconds(options.quick() ? 15 : 90);
        for (int size : options.sizes().isEmpty() ? List.of(USUAL_SIZE) : options.sizes()) {
            try (ThrowawayPostgres postgres = ThrowawayPostgres.start(Map.of())) {
                Orders orders = new Orders(postgres, size * 4 / 5);
                try (ServerProcess server = new ServerProcess(orders.url(), size * 2, options.jvmFlags())) {
                    measure(size, phase, orders, server, new Clients(server.awaitPort()));
                }
            } catch (IOException | SQLException | InterruptedException e) {
                throw new RunnerException("The benchmark broke off; see also benchmarks/" + ServerProcess.LOG, e);
            }
        }
    }

    private void measure(int size, Duration phase, Orders orders, ServerProcess server, Clients clients)
            throws IOException, SQLException, InterruptedException, RunnerException {
        for (StreamQuery query : StreamQuery.values()) {
            if (!clients.tierOf(query).equals(query.tier())) {
                throw new RunnerException(query + " is no longer " + query.tier() + ", so the mix has changed");
            }
        }
        orders.startWriting();
        long start = System.nanoTime();
        List<FoldedStream> streams = clients.follow(size, delays::add);
        double openSeconds = (System.nanoTime() - start) / 1e9;
        double delay = medianDelayMillis(phase);
        String load = " heapMB=" + server.liveMegabytes() + " threads=" + server.threads() + " connections="
                + orders.serverConnections() + " openSeconds=" + ResultLine.decimal(openSeconds);

        List<Socket> stalled = clients.stall(size / 5);
        load += " stalled=" + stalled.size() + " stalledDelayMs=" + ResultLine.decimal(medianDelayMillis(phase))
                + " stalledHeapMB=" + server.liveMegabytes();
        orders.stopWriting();

        List<String> faults = faults(streams, orders);
        String line = "streams " + size + " right=" + (size - faults.size()) + " batches=" + batches(streams) + load;
        if (!faults.isEmpty()) {
            System.out.println(line);
            throw new RunnerException(faults.size() + " streams are wrong. The first is " + faults.get(0));
        }

        // The baseline comes last, so that it does not run on a colder server.
        for (Socket socket : stalled) {
            socket.close();
        }
        clients.delete(streams.subList(FEW, size).stream()
                .map(FoldedStream::subscription)
                .toList());
        orders.startWriting();
        double baseline = medianDelayMillis(phase);
        orders.stopWriting();
        System.out.println(line + " delayMs=" + ResultLine.decimal(delay) + " baselineMs="
                + ResultLine.decimal(baseline) + " ratio=" + ResultLine.decimal(delay / baseline));
    }

    /** From a row's statement to its arrival, on the MATCH streams. */
    private double medianDelayMillis(Duration phase) throws InterruptedException, RunnerException {
        delays.clear();
        Thread.sleep(phase.toMillis());
        List<Long> sorted = new ArrayList<>(delays);
        if (sorted.isEmpty()) {
            throw new RunnerException("No change arrived in " + phase.toSeconds() + " s");
        }
        sorted.sort(null);
        return sorted.get(sorted.size() / 2) / 1e3;
    }

    /** Waits for the streams to reach what the database now answers, until nothing has arrived for a minute. */
    private static List<String> faults(List<FoldedStream> streams, Orders orders)
            throws SQLException, InterruptedException {
        Map<StreamQuery.Bound, List<JsonNode>> answers = new HashMap<>();
        try (Connection connection = orders.connect()) {
            for (int i = 0; i < streams.size(); i++) {
                StreamQuery.Bound query = StreamQuery.ofStream(i);
                if (!answers.containsKey(query)) {
                    List<String> rows = Orders.answer(connection, query.sql());
                    answers.put(
                            query,
                            rows.stream().map(FoldedStream.JSON::readTree).toList());
                }
            }
        }
        long arrived = batches(streams);
        int quietSeconds = 0;
        for (int seconds = 0; ; seconds++) {
            Thread.sleep(1000);
            long before = arrived;
            arrived = batches(streams);
            quietSeconds = arrived == before ? quietSeconds + 1 : 0;
            List<String> faults = differences(streams, answers);
            boolean settled = quietSeconds > 0
                    && faults.size()
                            == streams.stream().filter(FoldedStream::hasFault).count();
            if (settled || quietSeconds == 60 || seconds == 600) {
                return faults;
            }
        }
    }

    private static List<String> differences(
            List<FoldedStream> streams, Map<StreamQuery.Bound, List<JsonNode>> answers) {
        List<String> differences = new ArrayList<>();
        for (int i = 0; i < streams.size(); i++) {
            StreamQuery.Bound query = StreamQuery.ofStream(i);
            String difference = streams.get(i).differenceFrom(Objects.requireNonNull(answers.get(query)));
            if (difference != null) {
                differences.add(query.path() + ": " + difference);
            }
        }
        return differences;
    }

    private static long batches(List<FoldedStream> streams) {
        return streams.stream().mapToLong(FoldedStream::batches).sum();
    }
}
