package io.rowcast.benchmarks.capture;

import io.rowcast.Row;
import io.rowcast.benchmarks.harness.TrialProcess;
import io.rowcast.benchmarks.workload.Field;
import io.rowcast.benchmarks.workload.Filter;
import io.rowcast.benchmarks.workload.Scenario;
import io.rowcast.benchmarks.workload.Workload;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;

/** One consumer, which drains a backlog of large transactions and one of small ones, each after a warm-up. */
public final class DrainTrial {

    static final List<Integer> TRANSACTION_SIZES = List.of(1000, 1);
    static final int DURABLE_SUBSCRIPTIONS = 100;

    /** Each durable subscription takes this many of the ten million amounts, so half of all rows match, as in W1. */
    private static final int AMOUNTS_EACH = 50_000;

    private static final int MOST_WARM_UP_ROWS = 100_000;

    private final Workload workload;
    private final Backlog backlog;
    private final Tally tally;

    private long nextId;

    private DrainTrial(Workload workload, Backlog backlog) {
        this.workload = workload;
        this.backlog = backlog;
        this.tally = new Tally(workload.size());
    }

    /** Takes the consumer, the URL of an empty database, the number of subscriptions and that of rows. */
    public static void main(String[] arguments) {
        TrialProcess.report(() -> {
            String url = arguments[1];
            Workload workload =
                    new Workload(Scenario.W1, Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
            try (Backlog backlog = new Backlog(url, workload)) {
                return new DrainTrial(workload, backlog).run(Drainer.valueOf(arguments[0]), url);
            }
        });
    }

    private Map<String, Double> run(Drainer drainer, String url) throws Exception {
        if (drainer.isBaseline()) {
            LongConsumer ids = id -> tally.arrived(0, id);
            AutoCloseable bare =
                    drainer == Drainer.DEBEZIUM ? StockDebezium.start(url, ids) : new Recvlogical(url, ids);
            try (bare) {
                return measure(row -> 0);
            }
        }
        try (ConfigurableApplicationContext application = Applications.withStarter(url)) {
            Rowcast rowcast = application.getBean(Rowcast.class);
            Map<String, Double> figures =
                    measure(drainer == Drainer.SESSION ? subscribeToFilters(rowcast) : subscribeDurably(rowcast));
            // A change too many would have come by now.
            rowcast.sync(Duration.ofMinutes(1));
            tally.requireSettled();
            return figures;
        }
    }

    /** Returns the way to find a row's subscription, or -1, without Rowcast. */
    private ToIntFunction<int[]> subscribeToFilters(Rowcast rowcast) {
        List<Filter> filters = workload.filters();
        subscribe(
                rowcast,
                filters.size(),
                i -> LiveQuery.sql(
                        filters.get(i).shape().query(), filters.get(i).binds()));
        Map<List<@Nullable Object>, Integer> byConstants = new HashMap<>();
        for (int i = 0; i < filters.size(); i++) {
            byConstants.put(Arrays.asList(filters.get(i).binds()), i);
        }
        List<Field> compared = filters.get(0).shape().constantFields();
        return row -> byConstants.getOrDefault(
                compared.stream().map(field -> field.value(row[field.slot()])).toList(), -1);
    }

    private ToIntFunction<int[]> subscribeDurably(Rowcast rowcast) {
        String sql = "select * from orders where amount >= ? and amount < ?";
        subscribe(
                rowcast,
                DURABLE_SUBSCRIPTIONS,
                i -> LiveQuery.sql(sql, i * AMOUNTS_EACH, (i + 1) * AMOUNTS_EACH)
                        .durable("amounts-" + i));
        return row -> {
            int range = row[Field.AMOUNT.slot()] / AMOUNTS_EACH;
            return range < DURABLE_SUBSCRIPTIONS ? range : -1;
        };
    }

    private void subscribe(Rowcast rowcast, int count, IntFunction<LiveQuery<Row>> queries) {
        Applications.together(count, i -> rowcast.subscribe(queries.apply(i), tally.listener(i)));
    }

    private Map<String, Double> measure(ToIntFunction<int[]> subscriptionOf)
            throws SQLException, IOException, InterruptedException {
        Map<String, Double> figures = new HashMap<>();
        for (int size : TRANSACTION_SIZES) {
            drain(Math.min(workload.events(), MOST_WARM_UP_ROWS), size, subscriptionOf);
            figures.putAll(drain(workload.events(), size, subscriptionOf));
        }
        return figures;
    }

    private Map<String, Double> drain(int rows, int size, ToIntFunction<int[]> subscriptionOf)
            throws SQLException, IOException, InterruptedException {
        for (int event = 0; event < rows; event++) {
            int subscription = subscriptionOf.applyAsInt(workload.newRow(event));
            if (subscription >= 0) {
                tally.expect(subscription, nextId + event);
            }
        }
        backlog.pileUp(nextId, rows, size);
        long start = System.nanoTime();
        Duration cpuAtStart = cpu();
        tally.await();
        double seconds = (System.nanoTime() - start) / 1e9;
        double cpuMicros = cpu().minus(cpuAtStart).toNanos() / 1e3;
        tally.requireSettled();
        nextId += rows;
        return Map.of("rate" + size, rows / seconds, "cpu" + size, cpuMicros / rows);
    }

    private static Duration cpu() {
        return Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().children())
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** What takes the changes. */
    enum Drainer {
        DEBEZIUM,
        RECVLOGICAL,
        SESSION,
        DURABLE;

        boolean isBaseline() {
            return this == DEBEZIUM || this == RECVLOGICAL;
        }
    }
}
