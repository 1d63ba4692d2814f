package io.rowcast.engine;

import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.retain.IncompleteRows;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads, by key, the cells that a store's rows lack. A change brings every cell that it changes. So a cell that is still
 * missing when the stream reaches the read's fence has had the value that was read all along.
 */
final class MissingCells extends Demand {

    private final SharedRows rows;
    private final IncompleteRows incomplete;
    private final Deque<Debt> debts = new ArrayDeque<>(0);
    /** By the version of a row: the scans whose callers the database has not shown it. An entry goes with its row. */
    private final Map<Object, Set<SharedScan>> hiddenFrom = new WeakHashMap<>(0);

    /** The rows that the last read has completed, each with its {@link IncompleteRows#lastChangeOf last change}. */
    private Map<RowKey, Long> completed = Map.of();

    private long lastSerialOwed;
    private int keysInARead = FoundRows.MAX_KEYS;
    private @Nullable KeyRead installed;

    MissingCells(Reads reads, SharedRows rows) {
        super(reads);
        this.rows = rows;
        this.incomplete = rows.store.incomplete();
    }

    /** Call when the store's rows have changed. */
    void update() {
        while (!debts.isEmpty() && !incomplete.hasAnyUpTo(debts.element().lastSerial)) {
            reads.queue().settle(debts.remove().ticket);
        }
        if (!incomplete.isEmpty() && incomplete.lastSerial() > lastSerialOwed) {
            lastSerialOwed = incomplete.lastSerial();
            debts.add(new Debt(reads.queue().owe(), lastSerialOwed));
        }
        if (isNeeded()) {
            want();
        } else {
            reads.queue().withdraw(this);
        }
    }

    boolean awaitsCommit() {
        return installed != null;
    }

    /** Fills in what has been read, if the stream has come far enough. Returns false if a row is not in the database. */
    boolean catchUp(Predicate<Fence> reached) {
        KeyRead read = installed;
        if (read == null || !reached.test(Objects.requireNonNull(read.fence))) {
            return true;
        }
        installed = null;
        completed = new HashMap<>();
        for (RowKey key : read.keys) {
            if (incomplete.hasSince(key, read.lastSerial) && read.found.answers(key)) {
                @Nullable Object[] cells = read.found.get(key);
                if (cells != null) {
                    completed.put(key, incomplete.lastChangeOf(key));
                    rows.store.complete(key, cells);
                } else if (!explainsAbsence(read, key)) {
                    return false;
                }
            }
        }
        return true;
    }

    /**
     * Tells the rows that a read completes, and that have not been written since this call.
     *
     * @return takes a row's key, after which may come a window's start
     */
    Predicate<RowKey> writtenBeforeNow() {
        long now = incomplete.lastChange();
        int width = rows.table.definition().key().size();
        return key -> completed.getOrDefault(new RowKey(Arrays.copyOf(key.cells(), width)), Long.MAX_VALUE) <= now;
    }

    /** A caller may have lost sight of a row since, or the missing cell may be what hides it. */
    private boolean explainsAbsence(KeyRead read, RowKey key) {
        SharedScan scan = read.scan;
        if (scan == null) {
            return false;
        }
        Object version = rows.store.versionOf(key);
        if (!scan.users.contains(read.reader) || !version.equals(read.versions.get(key))) {
            return true;
        }
        if (rows.store.surelyWants(scan.scan, key)) {
            return false;
        }
        Set<SharedScan> blind = hiddenFrom.computeIfAbsent(version, first -> new HashSet<>());
        blind.add(scan);
        if (rows.scansWanting(key).allMatch(blind::contains)) {
            rows.store.discard(key);
        }
        return true;
    }

    /** One that has not been tried, if there is any. */
    private SharedScan scanToAskFor(RowKey key) {
        Set<SharedScan> blind = hiddenFrom.getOrDefault(rows.store.versionOf(key), Set.of());
        return rows.scansWanting(key)
                .filter(scan -> !blind.contains(scan))
                .findFirst()
                .orElseGet(() -> rows.scansWanting(key).findFirst().orElseThrow());
    }

    @Override
    boolean isNeeded() {
        return installed == null && !incomplete.isEmpty();
    }

    @Override
    @Nullable
    FencedRead startRead() {
        return isNeeded() ? new KeyRead() : null;
    }

    @Override
    void releaseWaiters() {
        while (!debts.isEmpty()) {
            reads.queue().settle(debts.remove().ticket);
        }
    }

    /** Keeps whoever waits for reads waiting, until the rows up to this serial are complete. */
    private record Debt(long ticket, long lastSerial) {}

    private final class KeyRead extends FencedRead {
        final List<RowKey> keys;
        /** For callers' rows: a scan that wants them all, and whose caller reads them. It may lose sight of them meanwhile. */
        final @Nullable SharedScan scan;

        final @Nullable RetainedPart reader;
        final Map<RowKey, Object> versions = new HashMap<>();
        final long lastSerial = incomplete.lastSerial();
        final FoundRows found;

        @Nullable
        Fence fence;

        private final List<Integer> key = rows.table.definition().key().stream()
                .map(rows.columns::indexOf)
                .toList();

        KeyRead() {
            super(MissingCells.this);
            List<RowKey> oldest = incomplete.oldest(keysInARead);
            SharedScan wanting = rows.realm.isEmpty() ? null : scanToAskFor(oldest.get(0));
            this.scan = wanting;
            this.reader = wanting == null ? null : wanting.users.iterator().next();
            this.keys = oldest.stream()
                    .filter(row -> wanting == null || rows.store.mayWant(wanting.scan, row))
                    .toList();
            this.found = new FoundRows(keys);
            keys.forEach(row -> versions.put(row, rows.store.versionOf(row)));
            readAs(reader == null ? null : rows.readerOf(reader.result), () -> false);
        }

        @Override
        public List<Registration> starting() {
            return List.of();
        }

        @Override
        public void add(@Nullable String[] texts) {
            take(rows.parse(texts));
        }

        @Override
        Table table() {
            return rows.table;
        }

        @Override
        void addTableRow(@Nullable Object[] row) {
            take(rows.cellsOf(row));
        }

        private void take(@Nullable Object[] cells) {
            found.add(new RowKey(key.stream().map(at -> cells[at]).toArray()), cells);
        }

        @Override
        ReadStatement writeStatement() {
            return reads.selectByKeys(rows.table, rows.columns, key, keys);
        }

        @Override
        void publish(Fence read, Publisher publisher) {
            fence = read;
            installed = this;
            keysInARead = found.keysThatFit();
            reads.retention().catchUp(publisher);
        }

        @Override
        List<ReadingSubscriber> audience() {
            return rows.users().stream()
                    .filter(RetainedResult::isIncomplete)
                    .flatMap(result -> result.audienceOfFailure().stream())
                    .toList();
        }

        @Override
        void release() {}
    }
}
