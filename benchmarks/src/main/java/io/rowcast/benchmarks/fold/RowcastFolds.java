package io.rowcast.benchmarks.fold;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.benchmarks.workload.Filter;
import io.rowcast.benchmarks.workload.Shape;
import io.rowcast.benchmarks.workload.Workload;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Fence;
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
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rowcast, with a consumer of its own for each subscription. */
final class RowcastFolds implements FoldEngine, ResultListener {

    private static final String CONSUMER = "consumer-";
    private static final Duration RETENTION = Duration.ofMinutes(1);

    /** More than the retention leaves. */
    private static final int MAX_WINDOW_ROWS = 400;

    private static final Fence EMPTY_DATABASE = Fence.postgres("1:1:", "0/0");

    private final FoldWorkload workload;
    private final ValueSink sink;
    private final boolean windowed;
    private final Table orders;
    private final SubscriptionEngine engine;

    private Transaction[] transactions = {};
    private long positions;
    private int windowRows;

    RowcastFolds(FoldWorkload workload, ValueSink sink) {
        this.workload = workload;
        this.sink = sink;
        this.windowed = workload.scenario().isWindowed();
        Catalog catalog = Catalog.fromDdl(workload.rows().columns().stream()
                .map(field -> field.column() + " " + field.sqlType())
                .collect(Collectors.joining(
                        ", ", "create table orders (", windowed ? ", created_at timestamptz)" : ")")));
        this.orders = catalog.table("orders");
        this.engine = new SubscriptionEngine(catalog);
    }

    @Override
    public void subscribe() {
        if (windowed) {
            start(Request.of(CONSUMER + 0, Query.of(windowQuery())).withRetention(RETENTION));
            return;
        }
        String select = "select count(*), " + workload.scenario().function() + "(amount) from orders where ";
        Map<Shape, String> queries = new HashMap<>();
        List<Filter> filters = workload.rows().filters();
        for (int i = 0; i < filters.size(); i++) {
            String sql =
                    queries.computeIfAbsent(filters.get(i).shape(), shape -> select + shape.condition(index -> "?"));
            start(Request.of(CONSUMER + i, Query.of(sql, filters.get(i).binds())));
        }
    }

    private String windowQuery() {
        String size = "'" + workload.scenario().windowSeconds() + " SECONDS'";
        String windows = workload.scenario() == FoldScenario.TUMBLE
                ? "tumble(orders, created_at, " + size + ")"
                : "hop(orders, created_at, '" + FoldScenario.HOP_SECONDS + " SECONDS', " + size + ")";
        return "select window_start, region, count(*), sum(amount) from " + windows + " group by window_start, region";
    }

    /** An empty table has no totals, so the read is installed without rows. */
    private void start(Request request) {
        engine.register(request);
        try (Read read = Objects.requireNonNull(engine.nextRead(Instant.ofEpochMilli(FoldWorkload.START_MILLIS)))) {
            if (!read.begin(EMPTY_DATABASE) || !read.install(this)) {
                throw new IllegalStateException("Rowcast refuses the first read");
            }
        }
    }

    @Override
    public void insert(int[] row) {
        engine.dispatch(transaction(orders.insert(workload.rows().cells(row))), this);
    }

    @Override
    public void prepareEvents(long firstMillis) {
        transactions = new Transaction[workload.events()];
        Arrays.setAll(transactions, event -> transaction(change(event, firstMillis + event)));
    }

    private RowChange change(int event, long millis) {
        Workload rows = workload.rows();
        if (windowed) {
            return orders.insert(workload.cells(workload.newRow(event), Instant.ofEpochMilli(millis)));
        }
        @Nullable Object[] cells = rows.cells(workload.newRow(event));
        return rows.updates() ? orders.update(rows.cells(workload.oldRow(event)), cells) : orders.insert(cells);
    }

    private Transaction transaction(RowChange change) {
        return Transaction.of("0/" + Long.toHexString(++positions), change);
    }

    @Override
    public void advanceTime(long millis) {
        engine.advanceTime(Instant.ofEpochMilli(millis), this);
        if (windowRows > MAX_WINDOW_ROWS) {
            throw new IllegalStateException("Rowcast keeps " + windowRows + " rows of windows, so they do not expire");
        }
    }

    @Override
    public void send(int event) {
        engine.dispatch(transactions[event], this);
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            Row row = change.row();
            if (row == null) {
                continue;
            }
            if (!windowed) {
                sink.accept(subscription, null, Objects.requireNonNull(row.get(0)), row.get(1));
            } else if (change.kind() == Change.Kind.DELETED) {
                windowRows--;
            } else {
                windowRows += change.kind() == Change.Kind.INSERTED ? 1 : 0;
                sink.accept(
                        Objects.requireNonNull(row.get(0)), row.get(1), Objects.requireNonNull(row.get(2)), row.get(3));
            }
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        throw new IllegalStateException("No cell is missing, yet Rowcast reports " + cell);
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        throw new IllegalStateException("No aggregate can fail, yet Rowcast reports " + failure);
    }

    @Override
    public long ownerNumber(Object owner) {
        return owner instanceof Instant start
                ? start.toEpochMilli()
                : Long.parseLong(((Registration) owner).consumer().substring(CONSUMER.length()));
    }
}
