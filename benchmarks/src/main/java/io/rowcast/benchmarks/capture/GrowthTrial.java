package io.rowcast.benchmarks.capture;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.harness.TrialProcess;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** One kind of work, at its usual size and at ten times that, from PostgreSQL to the listeners. */
public final class GrowthTrial {

    static final int FACTOR = 10;

    private static final int WARM_UP_RUNS = 2;

    /** Timers keep the last run's durable subscriptions for three seconds, which would count towards the empty heap. */
    private static final Duration TIDYING = Duration.ofSeconds(5);

    private final Workbench bench;
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final LongAdder delivered = new LongAdder();
    private int durables;

    private GrowthTrial(Workbench bench) {
        this.bench = bench;
    }

    /** Takes the dimension, the URL of an empty database and the usual size. */
    public static void main(String[] arguments) {
        TrialProcess.report(() -> {
            Dimension dimension = Dimension.valueOf(arguments[0]);
            int size = Integer.parseInt(arguments[2]);
            try (Workbench bench = new Workbench(arguments[1])) {
                GrowthTrial trial = new GrowthTrial(bench);
                for (int run = 0; run < WARM_UP_RUNS; run++) {
                    trial.measure(dimension, size, "");
                }
                Map<String, Double> figures = new HashMap<>(trial.measure(dimension, size, "usual-"));
                figures.putAll(trial.measure(dimension, size * FACTOR, ""));
                return figures;
            }
        });
    }

    /** Nanoseconds by the clock and of CPU, and bytes of heap, for each unit of the size. Ending the subscriptions counts. */
    private Map<String, Double> measure(Dimension dimension, int size, String prefix)
            throws SQLException, InterruptedException {
        bench.execute("truncate orders");
        if (dimension == Dimension.SNAPSHOT || dimension == Dimension.RETAINED || dimension == Dimension.GROUPS) {
            insert(size);
        }
        bench.sync();
        delivered.reset();
        Thread.sleep(TIDYING.toMillis());
        long empty = Gauges.liveBytes();
        Stopwatch work = new Stopwatch();
        long expected = run(dimension, size);
        bench.sync();
        work.stop();
        double heap = Gauges.liveBytes() - empty;
        if (delivered.sum() != expected) {
            throw new IllegalStateException(delivered + " rows were delivered, not " + expected);
        }
        work.start();
        subscriptions.forEach(Subscription::delete);
        subscriptions.clear();
        bench.sync();
        work.stop();
        return Map.of(
                prefix + "time", work.nanos / size, prefix + "cpu", work.cpuNanos / size, prefix + "heap", heap / size);
    }

    /** Returns how many rows are due to the listeners. */
    private long run(Dimension dimension, int size) throws SQLException {
        return switch (dimension) {
            case SNAPSHOT -> {
                subscribeBothWays(LiveQuery.sql("select * from orders").withSnapshot());
                yield 2L * size;
            }
            case RETAINED -> {
                subscribeBothWays(LiveQuery.sql("select id from orders order by amount desc, id limit 10")
                        .withSnapshot());
                bench.sync();
                bench.execute("update orders set amount = amount + 1");
                yield 2 * 10;
            }
            case GROUPS -> {
                subscribeBothWays(LiveQuery.sql("select customer, sum(amount) from orders group by customer"));
                bench.sync();
                bench.execute("update orders set amount = amount + 1");
                yield 4L * size;
            }
            case TRANSACTION -> {
                subscribeBothWays(LiveQuery.sql("select * from orders"));
                insert(size);
                yield 2L * size;
            }
            case SUBSCRIPTIONS, DURABLE -> {
                List<LiveQuery<Row>> queries = IntStream.rangeClosed(1, size)
                        .mapToObj(customer -> LiveQuery.sql("select * from orders where customer = ?", customer))
                        .map(query -> dimension == Dimension.DURABLE ? durable(query) : query)
                        .toList();
                subscriptions.addAll(Applications.together(size, i -> subscribe(queries.get(i))));
                insert(size);
                yield size;
            }
        };
    }

    private void insert(int rows) throws SQLException {
        bench.execute("insert into orders select n, n, n % 32, n * 7919 % 10000019 from generate_series(1, " + rows
                + "::bigint) n");
    }

    private void subscribeBothWays(LiveQuery<Row> query) {
        subscriptions.add(subscribe(query));
        subscriptions.add(subscribe(durable(query)));
    }

    private LiveQuery<Row> durable(LiveQuery<Row> query) {
        return query.durable("growth-" + durables++);
    }

    private Subscription subscribe(LiveQuery<Row> query) {
        return bench.rowcast.subscribe(
                query,
                batch -> delivered.add(batch.changes().stream()
                        .filter(change -> change.kind() != Change.Kind.RESET)
                        .count()));
    }

    /** What grows, and its usual size. */
    enum Dimension {
        SNAPSHOT(100_000),
        RETAINED(50_000),
        GROUPS(50_000),
        TRANSACTION(100_000),
        SUBSCRIPTIONS(20_000),
        DURABLE(1000);

        final int usual;

        Dimension(int usual) {
            this.usual = usual;
        }

        String title() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Runs from when it is made. */
    private static final class Stopwatch {
        double nanos;
        double cpuNanos;

        Stopwatch() {
            start();
        }

        void start() {
            nanos -= System.nanoTime();
            cpuNanos -= Workbench.cpu().toNanos();
        }

        void stop() {
            nanos += System.nanoTime();
            cpuNanos += Workbench.cpu().toNanos();
        }
    }
}
