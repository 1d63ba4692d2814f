package io.rowcast.benchmarks.capture;

import com.sun.management.UnixOperatingSystemMXBean;
import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.harness.TrialProcess;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Rows, groups, windows and subscriptions of every tier come and go, while their numbers stay the same. It fails unless the last
 * subscriptions equal the database.
 */
public final class SoakTrial {

    static final int SUBSCRIPTIONS = 300;

    static final Map<String, Gauge> GAUGES = Map.of(
            "heapKB", bench -> Gauges.liveBytes() / 1024.0,
            "threads", bench -> ManagementFactory.getThreadMXBean().getThreadCount(),
            "files",
                    bench -> ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                            .getOpenFileDescriptorCount(),
            "storeKB",
                    bench -> bench.number("select sum(pg_total_relation_size(relid)) / 1024 from pg_stat_user_tables"
                            + " where schemaname = 'rowcast_store'"),
            "storeRows",
                    bench -> bench.number("select sum((xpath('//count/text()', query_to_xml('select count(*) from '"
                            + " || relid::regclass, false, true, '')))[1]::text::int) from pg_stat_user_tables"
                            + " where schemaname = 'rowcast_store'"),
            "slotKB",
                    bench -> bench.number(
                            "select (pg_current_wal_lsn() - restart_lsn) / 1024 from pg_replication_slots"));

    private static final int ROWS = 20_000;
    private static final int REGIONS = 200;
    private static final int SAMPLES = 20;
    private static final int STEPS_BETWEEN_CHURN = 20;
    private static final int EVERY_DURABLE = 4;

    /** A customer's orders follow each other, so customers come and go too. */
    private static final String INSERT =
            "insert into orders select n, n / 5, n %% %d, n * 7919 %% 100003 from generate_series(%d, %d::bigint) n";

    private static final String WINDOWS =
            "select window_start, count(*) as c%d from tumble(orders, placed_at, '1 second')"
                    + " where region = %d group by window_start";

    /** Each subscription names a column anew, so that no cache sees a text twice. */
    private static final List<String> QUERIES = List.of(
            "select id, amount as c%d from orders where region = %d",
            "select customer, sum(amount) as c%d from orders where region = %d group by customer",
            "select id, amount as c%d from orders where region = %d order by amount, id limit 10",
            "select a.id, b.amount as c%d from orders a join orders b on b.id = a.amount where a.region = %2$d and b.region = %2$d",
            "select id, rank() over (order by amount) as c%d from orders where region = %d and id %% 7 = 0",
            WINDOWS);

    private final Workbench bench;
    private final SplittableRandom random = new SplittableRandom(42);
    private final Queue<Follower> followers = new ArrayDeque<>();
    private final List<Map<String, Double>> samples = new ArrayList<>();
    private int made;

    private SoakTrial(Workbench bench) {
        this.bench = bench;
    }

    /** Takes a name, the URL of an empty database and the seconds to run. */
    public static void main(String[] arguments) {
        TrialProcess.report(() -> {
            try (Workbench bench = new Workbench(arguments[1])) {
                return new SoakTrial(bench).run(Integer.parseInt(arguments[2]));
            }
        });
    }

    private Map<String, Double> run(int seconds) throws SQLException, InterruptedException {
        bench.execute(INSERT.formatted(REGIONS, 0, ROWS - 1));
        while (followers.size() < SUBSCRIPTIONS) {
            subscribe();
        }
        Pace pace = new Pace(0, seconds);
        pace.run(step -> {
            bench.execute(INSERT.formatted(REGIONS, ROWS + step, ROWS + step)
                    + "; update orders set amount = amount + 1 where id = " + (step + random.nextInt(ROWS))
                    + "; delete from orders where id = " + step);
            if (step % STEPS_BETWEEN_CHURN == 0) {
                followers.remove().subscription.delete();
                subscribe();
            }
            if ((step + 1) % (pace.steps() / SAMPLES) == 0) {
                sample();
            }
        });
        bench.sync();
        for (Follower follower : followers) {
            follower.requireEqual(bench);
        }
        Map<String, Double> figures = idle(Duration.ofSeconds(Math.min(seconds / 5, 60)));
        for (String gauge : GAUGES.keySet()) {
            // The first quarter fills the caches.
            figures.put("early-" + gauge, mean(gauge, SAMPLES / 4, SAMPLES / 2));
            figures.put(gauge, mean(gauge, SAMPLES * 3 / 4, SAMPLES));
        }
        return figures;
    }

    private void subscribe() {
        String form = QUERIES.get(random.nextInt(QUERIES.size()));
        String sql = form.formatted(made, random.nextInt(REGIONS));
        LiveQuery<Row> query = LiveQuery.sql(sql).withSnapshot();
        if (form.equals(WINDOWS)) {
            query = query.retention(Duration.ofSeconds(10));
        }
        if (made++ % EVERY_DURABLE == 0) {
            query = query.durable("soak-" + made);
        }
        Map<Row, Row> rows = new ConcurrentHashMap<>();
        Subscription subscription = bench.rowcast.subscribe(query, batch -> apply(batch, rows));
        followers.add(new Follower(subscription, form.equals(WINDOWS) ? "" : sql, rows));
    }

    private static void apply(ChangeBatch<Row> batch, Map<Row, Row> rows) {
        for (Change<Row> change : batch.changes()) {
            switch (change.kind()) {
                case RESET -> rows.clear();
                case DELETED -> rows.remove(change.key());
                case INSERTED, UPDATED -> rows.put(change.key(), Objects.requireNonNull(change.row()));
            }
        }
    }

    private void sample() throws SQLException {
        Map<String, Double> sample = new TreeMap<>();
        for (Map.Entry<String, Gauge> gauge : GAUGES.entrySet()) {
            sample.put(gauge.getKey(), Math.rint(gauge.getValue().read(bench)));
        }
        samples.add(sample);
        System.err.println(samples.size() + " of " + SAMPLES + ": " + sample);
    }

    private double mean(String gauge, int from, int to) {
        return samples.subList(from, to).stream()
                .collect(Collectors.averagingDouble(sample -> TrialProcess.figure(sample, gauge)));
    }

    private Map<String, Double> idle(Duration time) throws SQLException, InterruptedException {
        String transactions = "select sum(xact_commit + xact_rollback) from pg_stat_database";
        // Until the last windows have expired, and the compiler has come to rest.
        Thread.sleep(time.toMillis());
        double before = bench.number(transactions);
        Duration cpu = Workbench.cpu();
        Thread.sleep(time.toMillis());
        return new HashMap<>(Map.of(
                "cpuPercent", 100.0 * Workbench.cpu().minus(cpu).toNanos() / time.toNanos(),
                "transactionsPerSecond", (bench.number(transactions) - before) / time.toSeconds()));
    }

    /** Something that must not grow. */
    interface Gauge {
        double read(Workbench bench) throws SQLException;
    }

    /** The SQL is empty for windows, which the database cannot run as they are written. */
    private record Follower(Subscription subscription, String sql, Map<Row, Row> rows) {

        void requireEqual(Workbench bench) throws SQLException {
            List<String> held = rows.values().stream()
                    .map(row -> row.get(0) + "," + row.get(1))
                    .sorted()
                    .toList();
            if (subscription.failure() != null || (!sql.isEmpty() && !held.equals(bench.rows(sql)))) {
                throw new IllegalStateException(
                        subscription.sql() + " differs from the database. Its failure: " + subscription.failure());
            }
        }
    }
}
