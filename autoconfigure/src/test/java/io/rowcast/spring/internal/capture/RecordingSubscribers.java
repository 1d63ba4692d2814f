package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Outcome;
import io.rowcast.engine.Query;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TransactionSink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the transactions that a source sends, and releases none by itself. */
public class RecordingSubscribers implements Subscribers, TransactionSink {

    private final BlockingQueue<Committed> committed = new LinkedBlockingQueue<>();
    private final List<RowChange> open = new ArrayList<>();

    private final List<String> tables;

    private volatile Catalog catalog;
    private volatile Capture capture;
    private volatile boolean running;
    private volatile String endReason;

    /** Acts as if its subscriptions read these tables of schema public. */
    public RecordingSubscribers(String... tables) {
        this.tables = List.of(tables);
    }

    /** The next transaction that changed a watched table. */
    public Committed next() throws InterruptedException {
        Committed next = committed.poll(60, TimeUnit.SECONDS);
        assertThat(next).as("a transaction within a minute").isNotNull();
        return next;
    }

    /** Whether a transaction has arrived that {@link #next} has not returned yet. */
    public boolean hasNext() {
        return !committed.isEmpty();
    }

    protected void forgetReceived() {
        committed.clear();
        open.clear();
    }

    public Catalog catalog() {
        return catalog;
    }

    public Capture capture() {
        return capture;
    }

    /** Why capture has stopped for good; null while it has not. */
    public String endReason() {
        return endReason;
    }

    public boolean isRunning() {
        return running;
    }

    @Override
    public boolean isEmpty() {
        return tables.isEmpty();
    }

    @Override
    public void start(Capture capture) {
        this.capture = capture;
    }

    @Override
    public TableNeeds plan(SourceDatabase database) {
        Catalog catalog = database.catalog();
        this.catalog = catalog;
        running = true;
        Set<Table> read = tables.stream()
                .map(name -> catalog.findTable("public", name).orElseThrow())
                .collect(Collectors.toSet());
        return new TableNeeds(read, read);
    }

    @Override
    public TransactionSink sink() {
        return this;
    }

    @Override
    public void stop(Duration timeout) {
        running = false;
    }

    @Override
    public void change(RowChange change) throws InterruptedException {
        open.add(change);
    }

    @Override
    public void commit(String position, long transactionId, Runnable release) throws InterruptedException {
        if (open.isEmpty()) {
            emptyTransaction(release);
        } else {
            Committed transaction = new Committed(position, transactionId, List.copyOf(open), release);
            open.clear();
            received(transaction);
        }
    }

    protected void received(Committed transaction) throws InterruptedException {
        committed.add(transaction);
    }

    /** Heartbeats and nudges are empty. */
    protected void emptyTransaction(Runnable release) {}

    @Override
    public void abort() {
        open.clear();
    }

    @Override
    public void ended(String reason, String position) {
        endReason = reason;
    }

    /** A transaction as the sink received it. */
    public record Committed(String position, long id, List<RowChange> changes, Runnable release) {

        public Outcome dispatch(Catalog catalog, String sql) {
            SubscriptionEngine engine = new SubscriptionEngine(catalog);
            engine.register("test", Query.of(sql));
            return engine.dispatch(Transaction.of(position, changes));
        }

        /** What a subscription with this query makes of it: kind and row, with the previous row before an update. */
        public List<String> results(Catalog catalog, String sql) {
            Outcome outcome = dispatch(catalog, sql);
            return Stream.concat(
                            outcome.batches().stream()
                                    .flatMap(batch -> batch.changes().stream())
                                    .map(Committed::describe),
                            outcome.unanswered().stream().map(cell -> "UNANSWERED " + cell.column()))
                    .toList();
        }

        public static String describe(Change<Row> change) {
            return Stream.of(change.previous(), change.row())
                    .filter(Objects::nonNull)
                    .map(row -> row.columns().stream().map(row::get).toList().toString())
                    .collect(Collectors.joining(" to ", change.kind() + " ", ""));
        }

        /** Each change's operation and table. */
        public List<String> summary() {
            return changes.stream().map(RowChange::toString).toList();
        }
    }
}
