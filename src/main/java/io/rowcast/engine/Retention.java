package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.queue.Allowance;
import io.rowcast.internal.queue.SpillQueue;
import io.rowcast.internal.retain.Dataflow;
import io.rowcast.internal.stage.ReadOrigin;
import io.rowcast.internal.stage.StagingLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An engine's results of tier RETAIN. The changes of their tables wait here for the commit, so stores and operators are always
 * as they were after a whole transaction.
 */
final class Retention {
    private static final String NO_POSITION = "0/0";

    private final Reads reads;
    private final Allowance heap;
    private final Dataflow dataflow;
    private final RetainedTables tables;
    private final ScanLoads loads;
    private final RetainedStage stage;
    private final SpillQueue<TableChange> staged;
    private final Map<Retainable, RetainedResult> results = new LinkedHashMap<>();

    // What is to be done at the next chance.
    private final Set<RetainedResult> toWake = new LinkedHashSet<>();
    private final Set<RetainedResult> toClaim = new LinkedHashSet<>();
    private final Set<RetainedResult> toStart = new LinkedHashSet<>();
    private final List<SharedRows> restored = new ArrayList<>();
    /** The stores that may have rows which lack a cell. */
    private final Set<SharedRows> incomplete = new LinkedHashSet<>();

    private final List<SharedRows> changed = new ArrayList<>();
    /** Whether it has ever had a result or a store. Until then a transaction reads nothing else here. */
    private boolean used;

    private boolean hasStaged;
    private boolean overflowed;
    /** Of the last transaction that has been applied. */
    private String position = NO_POSITION;

    Retention(Reads reads, EngineSettings settings) {
        this.reads = reads;
        this.heap = new Allowance(settings.retainedTotalBytes());
        this.dataflow = new Dataflow(heap);
        this.tables = new RetainedTables(reads, reads.catalog().tables().size());
        this.loads = new ScanLoads(heap);
        this.stage = new RetainedStage(new StagingLimits(settings.stagingBytes(), settings.spillDirectory()), this);
        this.staged = newQueue();
    }

    /** The one that serves a subscriber. */
    RetainedResult of(Retainable wanted, Query query) {
        used = true;
        return results.computeIfAbsent(wanted, same -> new RetainedResult(reads, wanted, query));
    }

    void remove(RetainedResult result) {
        results.remove(result.asked);
        toWake.remove(result);
        toClaim.remove(result);
        toStart.remove(result);
        loads.forget(result);
    }

    void remove(SharedRows rows) {
        incomplete.remove(rows);
    }

    boolean isIdle() {
        return !used || (results.isEmpty() && tables.isEmpty());
    }

    void wakeLater(RetainedResult result) {
        toWake.add(result);
    }

    void claimLater(RetainedResult result) {
        toClaim.add(result);
    }

    void startLater(RetainedResult result) {
        toStart.add(result);
    }

    /** Takes in a store that was saved. Returns false if there is no room for it, or it is out of date. */
    boolean restore(Table table, List<Integer> columns, String realm, StateEntries entries) {
        if (tables.of(table).stream().anyMatch(rows -> rows.columns.equals(columns) && rows.realm.equals(realm))) {
            throw new IllegalStateException("Restore each state once, before the engine is given anything else");
        }
        SharedRows rows = storeOf(table, columns, realm);
        boolean filled = false;
        try {
            filled = rows.saved.fill(entries, heap);
        } finally {
            if (filled) {
                restored.add(rows);
            } else {
                rows.saved.keepEntries();
                tables.drop(rows);
            }
        }
        return filled;
    }

    /** The store of just these columns, which may be new. Call {@link #trim} before a transaction begins. */
    SharedRows storeOf(Table table, List<Integer> columns, String realm) {
        used = true;
        return tables.of(table).stream()
                .filter(rows -> rows.columns.equals(columns) && rows.realm.equals(realm))
                .findFirst()
                .orElseGet(() -> tables.open(table, columns, realm));
    }

    /** Lets go of the rows that were put in a store and that no scan has come for. */
    void trim(SharedRows rows) {
        if (tables.contains(rows) && rows.isUnused()) {
            tables.drop(rows);
        } else if (tables.contains(rows)) {
            rows.store.dropUnwanted();
            noteIncomplete(rows);
        }
    }

    List<SharedRows> stores() {
        return tables.all();
    }

    /** Gives new results their scans, unless a transaction is open. The first call ends a restore. */
    void prepare() {
        if (used && !(toWake.isEmpty() && restored.isEmpty() && toClaim.isEmpty()) && !reads.turn().transactionOpen) {
            wakeAndClaim();
        }
    }

    private void wakeAndClaim() {
        List<RetainedResult> woken = drain(toWake);
        woken.forEach(result -> result.wake(tables));
        for (SharedRows rows : restored) {
            if (rows.isUnused()) {
                tables.drop(rows);
            } else {
                rows.store.endRestore();
                rows.saved.forgetIfUnchanged();
                noteIncomplete(rows);
            }
        }
        restored.clear();
        woken.forEach(RetainedResult::endWaking);
        drain(toClaim).forEach(result -> result.claim(tables));
    }

    /** Takes a change of the open transaction. */
    void stage(Table table, Delta delta) {
        if (used && !tables.of(table).isEmpty()) {
            hasStaged = true;
            overflowed = overflowed || !staged.offer(new TableChange(table, delta, NO_POSITION, Fence.NO_ID));
        }
    }

    /** Takes the transaction that the publisher is at. */
    void commit(Publisher publisher) {
        String end = publisher.position();
        long id = publisher.transactionId();
        if (hasStaged) {
            // Whoever can start without this transaction is given it as a change.
            publisher.moveTo(position, Fence.NO_ID);
            catchUp(fence -> fence.isPassedBy(end), end, publisher);
            publisher.moveTo(end, id);
            apply(publisher);
        }
        position = end;
        catchUp(publisher);
    }

    /** Call for a transaction that is committed while it is {@linkplain #isIdle idle}. */
    void skip(String end) {
        position = end;
    }

    /** Discards the transaction, and is ready for the next. */
    void transactionEnded() {
        if (hasStaged) {
            staged.close();
            hasStaged = false;
            overflowed = false;
        }
        prepare();
    }

    /** Does all that has waited for the stream to come as far as it has. */
    void catchUp(Publisher publisher) {
        prepare();
        catchUp(fence -> fence.isReachedBy(position), position, publisher);
    }

    boolean awaitsCommit() {
        return !toStart.isEmpty()
                || loads.awaitsCommit()
                || (!incomplete.isEmpty() && incomplete.stream().anyMatch(rows -> rows.missing.awaitsCommit()));
    }

    /** The source has lost changes. The caller restarts the subscribers. */
    void forgetAll() {
        results().forEach(RetainedResult::detach);
        position = NO_POSITION;
    }

    long limitsOf(Retainable wanted) {
        return wanted.quota() * 31 + heap.limit();
    }

    SpillQueue<TableChange> newQueue() {
        return TableChange.queue(reads.space(), reads.catalog().tables());
    }

    List<RetainedResult> results() {
        return List.copyOf(results.values());
    }

    String position() {
        return position;
    }

    Allowance heap() {
        return heap;
    }

    Dataflow dataflow() {
        return dataflow;
    }

    ScanLoads loads() {
        return loads;
    }

    RetainedStage stage() {
        return stage;
    }

    private void catchUp(Predicate<Fence> reached, String end, Publisher publisher) {
        if (loads.isEmpty() && incomplete.isEmpty() && toStart.isEmpty()) {
            return;
        }
        guarded(publisher, () -> {
            loads.catchUp(reached);
            for (SharedRows rows : List.copyOf(incomplete)) {
                rows.outOfStep |= !rows.missing.catchUp(reached);
            }
            // A load can bring rows that lack a cell.
            tables.all().forEach(this::touch);
            publish(publisher, reads.origin(Change.Cause.WRITE, Change.Cause.WRITE));
        });
        for (RetainedResult result : drain(toStart)) {
            if (result.equals(results.get(result.asked)) && result.start(end, publisher)) {
                toStart.add(result);
            }
        }
    }

    private void apply(Publisher publisher) {
        guarded(publisher, () -> {
            if (overflowed) {
                throw new UncheckedIOException(new IOException("The transaction's changes were not kept"));
            }
            for (TableChange next = staged.poll(); next != null; next = staged.poll()) {
                TableChange change =
                        new TableChange(next.table(), next.delta(), publisher.position(), publisher.transactionId());
                for (SharedRows rows : tables.of(change.table())) {
                    touch(rows);
                    rows.apply(change);
                }
                stage.retireBroken(dataflow.takeBroken(), publisher);
            }
            changed.forEach(rows -> rows.outOfStep |= !rows.store.commit());
            publish(publisher, null);
        });
    }

    private void publish(Publisher publisher, @Nullable ReadOrigin origin) {
        stage.retireBroken(dataflow.takeBroken(), publisher);
        for (SharedRows rows : changed) {
            if (rows.outOfStep) {
                String cause = "a change to " + rows.table + " contradicts the rows that are held. A RESET follows";
                rows.users().forEach(result -> result.lose(ErrorCode.OUT_OF_STEP.name(), cause, publisher));
            }
        }
        stage.publish(publisher, origin);
        changed.forEach(this::noteIncomplete);
    }

    /** Without the disk, a transaction may have been applied in part. */
    private void guarded(Publisher publisher, Runnable action) {
        try {
            action.run();
        } catch (UncheckedIOException e) {
            stage.discard();
            String cause = "a transaction's changes did not fit on disk. A RESET follows";
            results().forEach(result -> result.lose(ErrorCode.LIMIT_EXCEEDED.name(), cause, publisher));
        } finally {
            changed.forEach(rows -> rows.touched = false);
            changed.clear();
        }
    }

    private void touch(SharedRows rows) {
        if (!rows.touched) {
            rows.touched = true;
            changed.add(rows);
        }
    }

    private void noteIncomplete(SharedRows rows) {
        boolean lacks = !rows.store.incomplete().isEmpty() || rows.missing.awaitsCommit();
        if (lacks && tables.contains(rows)) {
            incomplete.add(rows);
            rows.missing.update();
        } else if (!incomplete.isEmpty() && incomplete.remove(rows)) {
            rows.missing.update();
        }
    }

    private static List<RetainedResult> drain(Set<RetainedResult> pending) {
        List<RetainedResult> all = List.copyOf(pending);
        pending.clear();
        return all;
    }
}
