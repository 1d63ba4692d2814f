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
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Takes transactions through matching and the stage to a listener, one at a time. */
final class Dispatcher {

    private final List<Table> tables;
    private final Results results;
    private final Matcher matcher;

    /** Passes over the results that fold: their changes depend on their state. */
    private final Matcher previewMatcher;

    private final Folds folds;
    private final FoldStage foldStage;
    private final Retention retention;
    private final StagingLimits limits;
    private final Stage stage;
    private final int batchSize;
    private final Reads reads;
    private final List<LogTail> tails;
    private final Turn turn;

    Dispatcher(Catalog catalog, EngineSettings settings, Results results, Reads reads, Turn turn) {
        this.reads = reads;
        this.tails = reads.tails();
        this.turn = turn;
        this.tables = catalog.tables();
        this.results = results;
        this.folds = reads.folds();
        this.retention = reads.retention();
        this.foldStage = new FoldStage(folds, results.soleSubscribers());
        this.matcher = new Matcher(results.routes(), foldStage);
        this.previewMatcher = new Matcher(results.routes(), null);
        this.limits = new StagingLimits(settings.stagingBytes(), settings.spillDirectory());
        this.stage = new Stage(limits);
        this.batchSize = settings.batchSize();
    }

    void dispatch(Transaction transaction, ResultListener listener) {
        open();
        try {
            for (RowChange change : transaction.changes()) {
                take(change);
            }
            publish(transaction.position(), transaction.id(), transaction.changes().length > 0, listener);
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
        return preview(
                transaction,
                SharedResult::subscriptions,
                anybody -> true,
                (change, scratch) -> route(change, previewMatcher, scratch));
    }

    /** The effects on one consumer's results, which are few enough to judge one by one. */
    Outcome preview(Transaction transaction, List<Subscriber> own) {
        Map<SharedResult, List<Subscriber>> byResult = own.stream()
                .filter(one -> one.result != null)
                .collect(Collectors.groupingBy(
                        one -> Objects.requireNonNull(one.result), LinkedHashMap::new, Collectors.toList()));
        Frame frame = new Frame();
        Map<Table, List<SharedResult>> byTable =
                byResult.keySet().stream().collect(Collectors.groupingBy(result -> result.table));
        return preview(
                transaction,
                result -> byResult.getOrDefault(result, List.of()),
                Set.copyOf(own)::contains,
                (change, scratch) -> {
                    List<SharedResult> candidates = byTable.getOrDefault(tableOf(change), List.of());
                    if (change.delta().isReset()) {
                        previewMatcher.truncate(candidates, scratch);
                    } else {
                        Search scan = (row, hits) -> candidates.forEach(result -> result.judge(row, frame, hits));
                        previewMatcher.match(scan, change.delta(), scratch);
                    }
                });
    }

    private Outcome preview(
            Transaction transaction,
            Function<SharedResult, List<Subscriber>> audience,
            Predicate<Subscriber> isInAudience,
            BiConsumer<RowChange, Stage> staging) {
        OutcomeCollector collector = new OutcomeCollector();
        try (Stage scratch = new Stage(limits)) {
            for (RowChange change : transaction.changes()) {
                staging.accept(change, scratch);
            }
            Publisher publisher =
                    new Publisher(results, batchSize, transaction.position(), Fence.NO_ID, collector, audience);
            retention
                    .results()
                    .forEach(result -> MembershipPreview.publish(result, isInAudience, transaction, publisher));
            publisher.publish(scratch);
        }
        return collector.outcome(transaction.position());
    }

    private void open() {
        reads.endInheritance();
        turn.requireIdle("start another transaction");
        retention.prepare();
        turn.transactionOpen = true;
    }

    private void take(RowChange change) {
        route(change, matcher, stage);
        retention.stage(change.table(), change.delta());
        if (!tails.isEmpty()) {
            tails.forEach(tail -> tail.change(change));
        }
    }

    private void route(RowChange change, Matcher through, Stage target) {
        Table table = tableOf(change);
        FilterIndex index = results.index(table);
        if (change.delta().isReset()) {
            through.truncate(results.on(table), target);
        } else if (index != null) {
            through.match(index, change.delta(), target);
        }
    }

    private void publish(String position, long transactionId, boolean changedRows, ResultListener listener) {
        reads.committed(position, transactionId, changedRows);
        if (!tails.isEmpty()) {
            tails.forEach(tail -> tail.commit(position));
        }
        boolean folding = !foldStage.isEmpty() || folds.hasJoiners();
        boolean retaining = !retention.isIdle();
        if (!retaining) {
            retention.skip(position);
        }
        if (folding || retaining || !stage.isEmpty()) {
            turn.publishing = true;
            Publisher publisher = new Publisher(results, batchSize, position, transactionId, listener, null);
            if (retaining) {
                retention.commit(publisher);
            }
            if (folding) {
                publishFolds(publisher);
            }
            publisher.publish(stage);
        }
    }

    private void publishFolds(Publisher publisher) {
        foldStage.publish(publisher);
        if (folds.hasJoiners()) {
            folds.startJoiners(publisher);
        }
    }

    private void finish() {
        turn.transactionOpen = false;
        turn.publishing = false;
        tails.forEach(LogTail::transactionEnded);
        foldStage.close();
        reads.transactionEnded();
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
        private boolean changedRows;
        private boolean closed;

        /** A change that cannot be staged ends the transaction, so that it cannot be committed in part. */
        @Override
        public void add(RowChange change) {
            requireOpen();
            changedRows = true;
            try {
                take(change);
            } catch (RuntimeException | Error e) {
                close();
                throw e;
            }
        }

        @Override
        public void commit(String position, ResultListener listener) {
            commit(position, Fence.NO_ID, listener);
        }

        @Override
        public void commit(String position, long transactionId, ResultListener listener) {
            requireOpen();
            closed = true;
            try {
                publish(position, transactionId, changedRows, listener);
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
            turn.requireNotPublishing("go on with a transaction");
        }
    }
}
