package io.rowcast.engine;

import io.rowcast.internal.index.FilterIndex;
import io.rowcast.internal.index.Search;
import io.rowcast.internal.match.Matcher;
import io.rowcast.internal.stage.Stage;
import io.rowcast.internal.stage.StagingLimits;
import io.rowcast.internal.vm.Frame;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Takes transactions through matching and the stage to a listener, one at a time. */
final class Dispatcher {

    private final List<Table> tables;
    private final Results results;
    private final Matcher matcher;
    private final StagingLimits limits;
    private final Stage stage;
    private final int batchSize;
    private boolean busy;

    Dispatcher(Catalog catalog, Results results, EngineSettings settings) {
        this.tables = catalog.tables();
        this.results = results;
        this.matcher = new Matcher(results.routes());
        this.limits = new StagingLimits(settings.stagingBytes(), settings.spillDirectory());
        this.stage = new Stage(limits);
        this.batchSize = settings.batchSize();
    }

    /** Whether a transaction is open or being published. */
    boolean isBusy() {
        return busy;
    }

    void requireIdle(String action) {
        if (busy) {
            throw new IllegalStateException("Cannot " + action + " while a transaction is open or being published");
        }
    }

    void dispatch(Transaction transaction, ResultListener listener) {
        open();
        try {
            for (RowChange change : transaction.changes()) {
                route(change, stage);
            }
            publish(transaction.position(), listener);
        } finally {
            finish();
        }
    }

    OpenTransaction begin() {
        open();
        return new Streamed();
    }

    /** The effects on all subscriptions, without numbering them. */
    Outcome preview(Transaction transaction) {
        return preview(transaction, SharedResult::subscribers, this::route);
    }

    /** The effects on one consumer's results, which are few enough to judge one by one. */
    Outcome preview(Transaction transaction, List<Subscriber> own) {
        Map<SharedResult, List<Subscriber>> byResult =
                own.stream().collect(Collectors.groupingBy(one -> one.result, LinkedHashMap::new, Collectors.toList()));
        Frame frame = new Frame();
        Map<Table, List<SharedResult>> byTable =
                byResult.keySet().stream().collect(Collectors.groupingBy(result -> result.table));
        return preview(transaction, result -> byResult.getOrDefault(result, List.of()), (change, scratch) -> {
            List<SharedResult> candidates = byTable.getOrDefault(tableOf(change), List.of());
            if (change.delta().isReset()) {
                matcher.truncate(candidates, scratch);
            } else {
                Search scan = (row, hits) -> candidates.forEach(result -> result.judge(row, frame, hits));
                matcher.match(scan, change.delta(), scratch);
            }
        });
    }

    private Outcome preview(
            Transaction transaction,
            Function<SharedResult, List<Subscriber>> audience,
            BiConsumer<RowChange, Stage> staging) {
        OutcomeCollector collector = new OutcomeCollector();
        try (Stage scratch = new Stage(limits)) {
            for (RowChange change : transaction.changes()) {
                staging.accept(change, scratch);
            }
            new Publisher(results, batchSize, transaction.position(), collector, audience).publish(scratch);
        }
        return collector.outcome(transaction.position());
    }

    private void open() {
        requireIdle("start another transaction");
        busy = true;
    }

    private void route(RowChange change, Stage target) {
        Table table = tableOf(change);
        FilterIndex index = results.index(table);
        if (change.delta().isReset()) {
            matcher.truncate(results.on(table), target);
        } else if (index != null) {
            matcher.match(index, change.delta(), target);
        }
    }

    private void publish(String position, ResultListener listener) {
        if (!stage.isEmpty()) {
            new Publisher(results, batchSize, position, listener, null).publish(stage);
        }
    }

    private void finish() {
        busy = false;
        results.freeRetired();
        stage.close();
    }

    private Table tableOf(RowChange change) {
        Table table = change.table();
        if (table.number() >= tables.size() || tables.get(table.number()) != table) {
            throw new IllegalArgumentException(change + " was made by a table of another catalog than this engine's");
        }
        return table;
    }

    private final class Streamed implements OpenTransaction {
        private boolean closed;

        /** A change that cannot be staged ends the transaction, so that it cannot be committed in part. */
        @Override
        public void add(RowChange change) {
            requireOpen();
            try {
                route(change, stage);
            } catch (RuntimeException | Error e) {
                close();
                throw e;
            }
        }

        @Override
        public void commit(String position, ResultListener listener) {
            commit(position, -1, listener);
        }

        @Override
        public void commit(String position, long transactionId, ResultListener listener) {
            requireOpen();
            closed = true;
            try {
                publish(position, listener);
            } finally {
                finish();
            }
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                finish();
            }
        }

        private void requireOpen() {
            if (closed) {
                throw new IllegalStateException("The transaction is closed");
            }
        }
    }
}
