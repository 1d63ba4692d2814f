package io.rowcast.benchmarks.retain;

import io.rowcast.RowcastException;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.harness.TrialProcess;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One scenario at one size, in a database that has the shop's first rows. It fails unless the results equal the database's. */
public final class RetainTrial {

    /** Changes are made in small lots, since a decoder's do not wait on the heap either. */
    private static final int LOT = 1000;

    private static final int CHECKED_LISTS = 10;
    private static final int LEAST_RERUNS = 3;

    private final RetainScenario scenario;
    private final int size;
    private final Duration phase;
    private final List<String> queries;
    private final Shop shop;
    private final RetainedResults rowcast = new RetainedResults();
    private final Map<String, Double> figures = new HashMap<>();

    /** Warming up takes one phase, measuring Rowcast at least two, and measuring PostgreSQL at least a half. */
    RetainTrial(RetainScenario scenario, int size, Duration phase) {
        this.scenario = scenario;
        this.size = size;
        this.phase = phase;
        this.queries = scenario.queries();
        this.shop = new Shop(scenario, size);
    }

    /** The arguments are the scenario, the database's URL, the size, a phase's milliseconds and whether to find the quota. */
    public static void main(String[] arguments) {
        TrialProcess.report(() -> {
            RetainTrial trial = new RetainTrial(
                    RetainScenario.valueOf(arguments[0]),
                    Integer.parseInt(arguments[2]),
                    Duration.ofMillis(Long.parseLong(arguments[3])));
            Map<String, Double> figures = trial.run(arguments[1]);
            if (Boolean.parseBoolean(arguments[4])) {
                figures.put("quota", trial.leastQuota(arguments[1]));
            }
            return figures;
        });
    }

    /** What the engine reckons that the rows weigh, to within 3%: the smallest quota under which they load. */
    private double leastQuota(String url) throws SQLException {
        double refused = size;
        double enough = 4096.0 * size;
        while (enough > 1.03 * refused) {
            double quota = Math.sqrt(refused * enough);
            try {
                new RetainedResults().load(url, queries, (long) quota);
                enough = quota;
            } catch (RowcastException e) {
                if (!e.code().equals("QUOTA_EXCEEDED")) {
                    throw e;
                }
                refused = quota;
            }
        }
        return enough;
    }

    Map<String, Double> run(String url) throws SQLException, IOException {
        try (ShopDatabase database = new ShopDatabase(url)) {
            long empty = Gauges.liveBytes();
            long start = System.nanoTime();
            rowcast.load(url, queries, Long.MAX_VALUE);
            figures.put("loadSeconds", (System.nanoTime() - start) / 1e9);
            figures.put("reads", (double) rowcast.reads());

            writeToBoth(database, LOT / 2);
            if (!scenario.hasManyLists()) {
                figures.put("baseline", rerunsPerSecond(database));
            }
            if (scenario.sortIndex() != null) {
                database.execute("create index on " + scenario.sortIndex());
                figures.put("indexed", rerunsPerSecond(database));
            }
            check(database);

            measure();
            database.catchUpWith(shop);
            check(database);
            rowcast.forgetResults();
            figures.put("heap", (double) (Gauges.liveBytes() - empty));
        }
        return figures;
    }

    private void measure() {
        // The loaded rows settle in the old generation now, not while the clock runs.
        System.gc();
        for (long nanos = 0; nanos < phase.toNanos(); ) {
            nanos += rowcast.send(shop.change(LOT));
        }
        // The queue goes on until half of its rows have been taken, so that no reserve of next rows lasts.
        long leastChanges = scenario == RetainScenario.QUEUE ? size : 0;
        long changes = 0;
        long nanos = 0;
        long delivered = rowcast.delivered();
        long collecting = Gauges.collectionNanos();
        while (nanos < 2 * phase.toNanos() || changes < leastChanges) {
            List<Write> writes = shop.change(LOT);
            nanos += rowcast.send(writes);
            changes += writes.size();
        }
        nanos += Gauges.collectionNanos() - collecting;
        figures.put("rate", changes * 1e9 / nanos);
        figures.put("changes", (double) changes);
        figures.put("delivered", (double) (rowcast.delivered() - delivered));
    }

    /**
     * By the time that the fastest tenth of the runs keep within, so that a busy machine does not flatter Rowcast. Each follows a
     * change, which is not timed. The rows are fetched but not decoded.
     */
    private double rerunsPerSecond(ShopDatabase database) throws SQLException {
        List<Long> times = new ArrayList<>();
        long end = System.nanoTime() + phase.toNanos() / 2;
        try (PreparedStatement query = database.prepare(queries.get(0))) {
            while (times.size() < LEAST_RERUNS || System.nanoTime() < end) {
                writeToBoth(database, 1);
                long start = System.nanoTime();
                try (ResultSet rows = query.executeQuery()) {
                    if (!rows.next()) {
                        throw new IllegalStateException("The baseline's answer is empty");
                    }
                }
                times.add(System.nanoTime() - start);
            }
        }
        times.sort(null);
        return 1e9 / times.get(times.size() / 10);
    }

    private void writeToBoth(ShopDatabase database, int count) throws SQLException {
        List<Write> writes = shop.change(count);
        for (Write write : writes) {
            database.apply(write);
        }
        rowcast.send(writes);
    }

    private void check(ShopDatabase database) throws SQLException {
        for (int query = 0; query < queries.size(); query += Math.max(1, queries.size() / CHECKED_LISTS)) {
            rowcast.result(query).requireSame(database.answer(queries.get(query)), queries.get(query));
        }
    }
}
