package io.rowcast.benchmarks.engine;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.benchmarks.workload.Filter;
import io.rowcast.benchmarks.workload.Workload;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.Registration;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.engine.UnansweredCell;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rowcast, with a consumer of its own for each subscription. */
final class RowcastEngine implements Engine, ResultListener {

    private static final String CONSUMER = "consumer-";

    private final Workload workload;
    private final MatchSink sink;
    private final Table orders;
    private final SubscriptionEngine engine;
    private final @Nullable Registration[] registrations;
    private Transaction[] transactions = {};

    RowcastEngine(Workload workload, MatchSink sink) {
        this.workload = workload;
        this.sink = sink;
        Catalog catalog = Catalog.fromDdl(workload.columns().stream()
                .map(field -> field.column() + " " + field.sqlType())
                .collect(Collectors.joining(", ", "create table orders (", ")")));
        this.orders = catalog.table("orders");
        this.engine = new SubscriptionEngine(catalog);
        this.registrations = new @Nullable Registration[workload.filters().size()];
    }

    @Override
    public void add(int subscription) {
        Filter filter = workload.filters().get(subscription);
        registrations[subscription] =
                engine.register(CONSUMER + subscription, Query.of(filter.shape().query(), filter.binds()));
    }

    @Override
    public void remove(int subscription) {
        if (!engine.unregister(
                Objects.requireNonNull(registrations[subscription]).id())) {
            throw new IllegalStateException("Subscription " + subscription + " was not registered");
        }
        registrations[subscription] = null;
    }

    @Override
    public void prepareEvents() {
        int rows = workload.rowsPerTransaction();
        transactions = new Transaction[workload.events() / rows];
        Arrays.setAll(
                transactions,
                number -> Transaction.of(
                        "0/" + Integer.toHexString(number + 1),
                        IntStream.range(number * rows, (number + 1) * rows)
                                .mapToObj(this::change)
                                .toList()));
    }

    @Override
    public void send(int transaction) {
        engine.dispatch(transactions[transaction], this);
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            sink.accept(subscription, Objects.requireNonNull(change.row()));
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        throw new IllegalStateException("No cell is missing, yet Rowcast reports " + cell);
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        throw new IllegalStateException("No condition can fail, yet Rowcast reports " + failure);
    }

    @Override
    public int subscriptionNumber(Object subscription) {
        return Integer.parseInt(((Registration) subscription).consumer().substring(CONSUMER.length()));
    }

    @Override
    public int eventNumber(Object row) {
        return ((Long) Objects.requireNonNull(((Row) row).get(0))).intValue();
    }

    private RowChange change(int event) {
        @Nullable Object[] cells = workload.cells(workload.newRow(event));
        return workload.updates() ? orders.update(workload.cells(workload.oldRow(event)), cells) : orders.insert(cells);
    }
}
