package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.internal.answer.AnswerLimits;
import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.queue.Allowance;
import io.rowcast.internal.queue.QueueSpace;
import io.rowcast.internal.queue.SpooledSnapshot;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.ReadStatements;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.stage.ReadOrigin;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An engine's side of asking the database: what its snapshots, re-reads and reads by key have in common. */
final class Reads {
    private final Catalog catalog;
    private final Results results;
    private final Turn turn;
    private final int batchSize;
    private final ReadStatements statements;
    private final QueueSpace space;
    private final AnswerLimits answerLimits;
    private final Rereads rereads;
    private final Folds folds;
    private final Retention retention;
    private final Fingerprints fingerprints;
    private final ReadQueue queue = new ReadQueue();
    private final Checkpoints checkpoints = new Checkpoints();
    private final RecentCommits recent = new RecentCommits();
    private final List<LogTail> tails = new CopyOnWriteArrayList<>();
    private final Map<OrderedResult, Snapshots> snapshots = new HashMap<>();
    private final List<ReadingSubscriber> joining = new ArrayList<>();

    /** Starts at random, so that the ids of a read's changes differ from those of an engine that ran before. */
    private long lastStamp = new SecureRandom().nextLong() >>> 16;

    private String position = "0/0";
    private @Nullable Instant readTime;
    private boolean used;
    private @Nullable Succession inheritance;

    Reads(
            Catalog catalog,
            EngineSettings settings,
            Planner planner,
            Subscribers subscribers,
            Results results,
            Turn turn) {
        this.catalog = catalog;
        this.results = results;
        this.turn = turn;
        this.batchSize = settings.batchSize();
        this.statements = new ReadStatements(catalog.dialect(), catalog.analyzer(), catalog.values());
        this.space = new QueueSpace(
                new Allowance(settings.queueHeapBytes()),
                new Allowance(settings.queueDiskBytes()),
                settings.spillDirectory());
        this.answerLimits = new AnswerLimits(
                settings.rereadRows(), settings.rereadBytes(), new Allowance(settings.rereadTotalBytes()));
        this.rereads = new Rereads(this, planner, subscribers);
        this.folds = new Folds(this, settings);
        this.fingerprints = new Fingerprints(catalog, settings);
        this.retention = new Retention(this, settings);
    }

    /** Takes in a new subscriber, which is served by REREAD if there is a reason. */
    void admit(ReadingSubscriber subscriber, @Nullable String rereadReason) {
        used = true;
        SharedResult result = subscriber.result;
        FoldProgram fold = result == null ? null : result.pipeline().fold();
        if (result != null && fold != null) {
            subscriber.fold(folds.of(subscriber, result, fold), rereadReason);
        } else if (rereadReason != null) {
            subscriber.reread(rereadReason);
        } else {
            subscriber.retainIfAsked();
        }
    }

    /** Starts one that has been admitted, as soon as no transaction is open. */
    void start(ReadingSubscriber subscriber) {
        if (turn.transactionOpen) {
            joining.add(subscriber);
        } else {
            subscriber.start();
        }
    }

    /** The next read that is wanted. All that was committed before {@code now}, if that is given, is there for it to see. */
    @Nullable
    FencedRead next(@Nullable Instant now) {
        if (inheritance != null) {
            return null;
        }
        readTime = now == null ? folds.time() : now;
        retention.prepare();
        FencedRead read = queue.next();
        while (read == null && retention.loads().unblockOne()) {
            read = queue.next();
        }
        return read;
    }

    /** While there is one, no read starts: those who join a result late would miss what it changed. */
    void inherit(@Nullable Succession open) {
        inheritance = open;
    }

    /** A retained result or a store has let go of rows, so it is no longer as it was inherited. */
    void disinherit(Object holder) {
        if (inheritance != null) {
            inheritance.forget(holder);
        }
    }

    /** Call before a transaction begins. */
    void endInheritance() {
        if (inheritance != null) {
            inheritance.close();
        }
    }

    /** When the read that is starting begins; null if the engine has never been given the time. */
    @Nullable
    Instant readTime() {
        return readTime;
    }

    /** Call before a transaction is published. */
    void committed(String end, long transactionId, boolean changedRows) {
        if (changedRows) {
            recent.add(end, transactionId);
        }
        position = end;
        if (used) {
            folds.reached(end);
            if (changedRows && rereads.watchesEveryTable()) {
                rereads.anyTableChanged(end, transactionId);
            }
        }
    }

    /** Call once a transaction has been published or discarded. */
    void transactionEnded() {
        if (used && !joining.isEmpty()) {
            joining.forEach(ReadingSubscriber::start);
            joining.clear();
        }
        rereads.transactionEnded();
        retention.transactionEnded();
    }

    /** Publishes what is not a transaction. The action is completed even if the listener throws. */
    void publish(String at, ResultListener listener, Consumer<Publisher> action) {
        turn.requireNotPublishing("publish more");
        Publisher publisher = new Publisher(results, batchSize, at, Fence.NO_ID, listener, null);
        turn.publishing = true;
        try {
            action.accept(publisher);
        } finally {
            turn.publishing = false;
        }
        publisher.rethrow();
    }

    void steadinessChanged(ReadingSubscriber subscriber) {
        checkpoints.changed(subscriber);
        if (subscriber.result != null && subscriber.isRegistered()) {
            results.soleSubscribers().update(subscriber.result);
        }
    }

    Snapshots snapshotsOf(OrderedResult result) {
        return snapshots.computeIfAbsent(result, same -> new Snapshots(this, result));
    }

    void forgetSnapshotsOf(OrderedResult result) {
        snapshots.remove(result);
    }

    SpooledSnapshot newSnapshot(ResultShape shape) {
        return new SpooledSnapshot(space, shape, batchSize);
    }

    ReadOrigin origin(Change.Cause ofReset, Change.Cause ofRows) {
        return new ReadOrigin(Long.toString(++lastStamp, Character.MAX_RADIX), ofReset, ofRows);
    }

    /** The rows of a MATCH query. Thread-safe. */
    ReadStatement select(Query query) {
        return statements.rows(query.sql(), query.bindsFor(catalog.analyzer().scan(query.sql())));
    }

    /** What a fold starts from. Thread-safe. */
    ReadStatement bootstrap(Query query, @Nullable Instant endingAfter) {
        return statements.bootstrap(
                query.sql(), query.bindsFor(catalog.analyzer().scan(query.sql())), endingAfter);
    }

    /** These columns of the rows of one of a retained query's scans. Thread-safe. */
    ReadStatement scan(Query query, int scan, List<Integer> columns) {
        return statements.scan(query.sql(), query.bindsFor(catalog.analyzer().scan(query.sql())), scan, columns);
    }

    /**
     * These columns of some rows of a table. Thread-safe.
     *
     * @param key where the cells of the key are among the columns
     */
    ReadStatement selectByKeys(Table table, List<Integer> columns, List<Integer> key, List<RowKey> keys) {
        RowLayout layout = layoutOf(table, columns);
        ReadRules rules = catalog.dialect().reads();
        String names = IntStream.range(0, columns.size())
                .mapToObj(i -> {
                    Token name = Tokens.verbatim(
                            catalog.dialect().quote(layout.names().get(i)));
                    return rules.write(
                                    rules.selected(List.of(name), layout.types().get(i))) + " as c" + i;
                })
                .collect(Collectors.joining(", "));
        ReadStatement all = new ReadStatement("select " + names + " from " + table.sqlName(), List.of());
        return statements.byKeys(all, layout.types(), key, cellsOf(keys));
    }

    /** On any thread. */
    LogTail openTail() {
        LogTail tail = new LogTail();
        tails.add(tail);
        return tail;
    }

    void closeTail(LogTail tail) {
        tails.remove(tail);
    }

    List<LogTail> tails() {
        return tails;
    }

    RowLayout layoutOf(Table table, List<Integer> columns) {
        List<ColumnDefinition> definitions =
                columns.stream().map(table.definition().columns()::get).toList();
        return new RowLayout(
                definitions.stream().map(ColumnDefinition::name).toList(),
                definitions.stream().map(ColumnDefinition::type).toList(),
                catalog.values());
    }

    /** Some rows of a MATCH query. Thread-safe. */
    ReadStatement selectByKeys(Query query, ResultShape shape, List<RowKey> keys) {
        return statements.byKeys(select(query), shape.layout().types(), shape.keyPositions(), cellsOf(keys));
    }

    private static List<Object[]> cellsOf(List<RowKey> keys) {
        return keys.stream().<Object[]>map(RowKey::cells).toList();
    }

    /** Where the last transaction ended. */
    String position() {
        return position;
    }

    Turn turn() {
        return turn;
    }

    ReadQueue queue() {
        return queue;
    }

    RecentCommits recent() {
        return recent;
    }

    Rereads rereads() {
        return rereads;
    }

    Checkpoints checkpoints() {
        return checkpoints;
    }

    Folds folds() {
        return folds;
    }

    Retention retention() {
        return retention;
    }

    Fingerprints fingerprints() {
        return fingerprints;
    }

    Catalog catalog() {
        return catalog;
    }

    QueueSpace space() {
        return space;
    }

    AnswerLimits answerLimits() {
        return answerLimits;
    }
}
