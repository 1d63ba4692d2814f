package io.rowcast.benchmarks.scale;

import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.openjdk.jmh.runner.RunnerException;

/**
 * The same durable subscriptions on one instance without Kafka, and then on one, two and three with it. A figure with slashes has
 * one part for each instance, and the first holds the lease.
 */
public final class ScaleSuite implements Suite {
    private static final List<Integer> USUAL_SIZES = List.of(1000, 100_000);
    private static final int SHARDS = 12;
    private static final int MOST_INSTANCES = 3;
    private static final int WARM_UP = 3000;
    private static final int ADDED_LATER = 1000;
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final List<Instance> instances = new ArrayList<>();

    @Override
    public void run(RunOptions options) throws RunnerException {
        try (ThrowawayPostgres postgres = ThrowawayPostgres.start(Map.of());
                ThrowawayKafka kafka = ThrowawayKafka.start()) {
            Files.deleteIfExists(Instance.LOG);
            for (int size : options.sizes().isEmpty() ? USUAL_SIZES : options.sizes()) {
                String database = postgres.createDatabase();
                List<String> properties = List.of(
                        "spring.datasource.url=" + postgres.url(database),
                        "spring.datasource.hikari.minimum-idle=1",
                        "spring.kafka.bootstrap-servers=" + kafka.bootstrapServers(),
                        "rowcast.source.name=" + database,
                        "rowcast.source.type=pgoutput",
                        "rowcast.source.tables=orders",
                        "rowcast.store.shards=" + SHARDS);
                try (Traffic traffic = new Traffic(postgres.url(database))) {
                    measure(size, options, properties, traffic);
                } finally {
                    instances.forEach(Instance::close);
                    instances.clear();
                }
            }
        } catch (IOException | SQLException | InterruptedException e) {
            throw new RunnerException("The benchmark broke off; see also benchmarks/" + Instance.LOG, e);
        }
    }

    private void measure(int size, RunOptions options, List<String> properties, Traffic traffic)
            throws IOException, SQLException, InterruptedException {
        int seconds = options.quick() ? 5 : 20;
        instances.add(new Instance(options.jvmFlags(), properties));
        String made = subscribe(0, size) + " storedBytesEach=" + traffic.storedBytes() / size;
        System.out.println("scale " + size + " database" + made + underLoad(size, seconds, traffic));
        instances.remove(0).close();

        List<String> withKafka = new ArrayList<>(properties);
        withKafka.add("rowcast.cluster.mode=kafka");
        while (instances.size() < MOST_INSTANCES) {
            instances.add(new Instance(options.jvmFlags(), withKafka));
            awaitSpread();
            System.out.println("scale " + size + " kafka instances=" + instances.size() + " shards="
                    + joined(ask("shards")) + underLoad(size, seconds, traffic));
        }
        // These processes have yet to compile that code.
        subscribe(size, size + WARM_UP);
        made = subscribe(size + WARM_UP, size + WARM_UP + ADDED_LATER);

        instances.remove(MOST_INSTANCES - 1).close();
        long start = System.nanoTime();
        long[] before = ask("cpu");
        awaitSpread();
        System.out.println("scale " + size + " kafka" + made + " takeoverSeconds="
                + ResultLine.decimal((System.nanoTime() - start) / 1e9) + " takeoverCpuMs="
                + joined(since(before, 1_000_000)));
    }

    private String subscribe(int from, int to) {
        long[] before = ask("cpu");
        long start = System.nanoTime();
        instances.get(0).ask("subscribe " + from + " " + to);
        return " subscribedPerSecond=" + Math.round((to - from) * 1e9 / (System.nanoTime() - start))
                + " subscribeCpuUs=" + joined(since(before, 1000L * (to - from)));
    }

    /** CPU time is for each row: one that no subscription matches, and one that one does. */
    private String underLoad(int size, int seconds, Traffic traffic) throws SQLException, InterruptedException {
        long rows = (long) seconds * Traffic.TRANSACTIONS_PER_SECOND * Traffic.ROWS_PER_TRANSACTION;
        traffic.write(seconds, size);
        StringBuilder figures = new StringBuilder();
        long segments = traffic.segments();
        for (boolean matching : List.of(false, true)) {
            long[] before = ask("cpu");
            long database = traffic.databaseCpuNanos();
            traffic.write(seconds, matching ? size : 0);
            String name = matching ? " hit" : " miss";
            figures.append(name + "CpuUs=" + joined(since(before, 1000 * rows)));
            figures.append(name + "DatabaseUs=" + (traffic.databaseCpuNanos() - database) / (1000 * rows));
        }
        segments = traffic.segments() - segments;
        if (segments == 0 || segments > rows) {
            throw new IllegalStateException(rows + " matching rows have given " + segments + " segments");
        }
        return " heapMB="
                + joined(Arrays.stream(ask("heap")).map(bytes -> bytes >> 20).toArray()) + figures + " segmentsPerRow="
                + ResultLine.decimal((double) segments / rows);
    }

    private void awaitSpread() throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (Arrays.stream(ask("shards")).anyMatch(owned -> owned != SHARDS / instances.size())) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("The shards have not been spread within " + PATIENCE);
            }
            Thread.sleep(100);
        }
    }

    private long[] ask(String question) {
        return instances.stream().mapToLong(instance -> instance.ask(question)).toArray();
    }

    private long[] since(long[] cpuBefore, long divisor) {
        long[] now = ask("cpu");
        Arrays.setAll(now, i -> (now[i] - cpuBefore[i]) / divisor);
        return now;
    }

    private static String joined(long[] figures) {
        return Arrays.stream(figures).mapToObj(Long::toString).collect(Collectors.joining("/"));
    }
}
