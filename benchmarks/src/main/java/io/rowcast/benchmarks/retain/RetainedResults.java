package io.rowcast.benchmarks.retain;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.JdbcReader;
import io.rowcast.engine.Query;
import io.rowcast.engine.Read;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.engine.UnansweredCell;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** An engine that is subscribed to some queries, and the results that a subscriber folds from its batches. */
final class RetainedResults implements ResultListener {

    /** Later than the end of any throwaway database's log. */
    private static final String POSITION = "1000/";

    private final Catalog catalog = Catalog.fromDdl(Shop.TABLES + Shop.KEYS);
    private final Table orders = catalog.table(Shop.ORDERS);
    private final Table customers = catalog.table(Shop.CUSTOMERS);
    private final SubscriptionEngine engine =
            new SubscriptionEngine(catalog, EngineSettings.defaults().withRetainedTotalBytes(Long.MAX_VALUE));
    private final List<RowSet> results = new ArrayList<>();
    private final List<Delivery> unfolded = new ArrayList<>();
    private long positions;
    private long delivered;
    private int reads;

    /**
     * Registers the queries and gives the engine the reads that it asks for.
     *
     * @throws RowcastException with the code of the first failure, such as a quota's
     */
    void load(String url, List<String> queries, long quota) throws SQLException {
        for (String sql : queries) {
            Registration subscription = engine.register(Request.of(Integer.toString(results.size()), Query.of(sql))
                    .withSnapshot()
                    .withQuota(quota));
            if (subscription.tier() != Tier.RETAIN) {
                throw new IllegalStateException(sql + " has tier " + subscription.tier());
            }
            results.add(new RowSet());
        }
        try (Connection connection = DriverManager.getConnection(url)) {
            JdbcReader reader = new JdbcReader(catalog, connection, Duration.ofMinutes(1));
            for (Read read = engine.nextRead(); read != null; read = engine.nextRead()) {
                try (Read open = read) {
                    reads++;
                    if (!reader.run(open, open::begin) || !open.install(this)) {
                        throw new IllegalStateException("Rowcast refuses the read " + open.sql());
                    }
                }
                heartbeat();
            }
        }
        heartbeat();
        fold();
    }

    /** What was read counts only once the stream has got as far. */
    private void heartbeat() {
        engine.dispatch(Transaction.of(nextPosition()), this);
    }

    /** Dispatches each write as a transaction of its own, and returns the CPU nanoseconds of that alone. */
    long send(List<Write> writes) {
        List<Transaction> transactions = writes.stream()
                .map(write -> Transaction.of(nextPosition(), change(write)))
                .toList();
        long start = Gauges.cpuNanos();
        for (Transaction transaction : transactions) {
            engine.dispatch(transaction, this);
        }
        long nanos = Gauges.cpuNanos() - start;
        if (engine.nextRead() != null) {
            throw new IllegalStateException("Rowcast asks the database after its snapshot");
        }
        fold();
        return nanos;
    }

    RowSet result(int query) {
        return results.get(query);
    }

    /** Lets go of the folded rows, so that they are not weighed with the engine. Nothing can be sent afterwards. */
    void forgetResults() {
        results.clear();
    }

    int reads() {
        return reads;
    }

    /** How many changes of results there have been. */
    long delivered() {
        return delivered;
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            unfolded.add(new Delivery(subscription, change));
        }
        // A snapshot is not timed, and would fill the heap.
        if (batch.changes().get(0).cause() == Change.Cause.SNAPSHOT) {
            fold();
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        throw new IllegalStateException("No cell is missing, yet Rowcast reports " + cell);
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        throw new RowcastException(failure.code(), failure.message(), null);
    }

    private void fold() {
        for (Delivery delivery : unfolded) {
            results.get(Integer.parseInt(delivery.subscription().consumer())).fold(delivery.change());
        }
        delivered += unfolded.size();
        unfolded.clear();
    }

    private RowChange change(Write write) {
        Table table = write.table().equals(Shop.ORDERS) ? orders : customers;
        List<Object> before = write.before();
        List<Object> after = write.after();
        if (after == null) {
            return table.delete(Objects.requireNonNull(before).toArray());
        }
        return before == null ? table.insert(after.toArray()) : table.update(before.toArray(), after.toArray());
    }

    private String nextPosition() {
        return POSITION + Long.toHexString(++positions);
    }

    private record Delivery(Registration subscription, Change<Row> change) {}
}
