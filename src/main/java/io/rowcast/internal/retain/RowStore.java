package io.rowcast.internal.retain;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.index.FilterIndex;
import io.rowcast.internal.index.Hits;
import io.rowcast.internal.index.Slots;
import io.rowcast.internal.queue.Room;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.vm.Doubt;
import io.rowcast.internal.vm.Frame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table that any of its live scans may want, as they are after the last transaction. The scans' filters are
 * indexed, so a change costs as much as the scans that it concerns.
 */
public final class RowStore extends RowSet implements AutoCloseable {
    /** With fewer scans, going through all rows is not much slower than through those of one. */
    private static final int SCANS_FOR_LOOKUPS = 8;

    private static final int MAX_WIDEST = 8;

    private final TableDefinition table;
    private final Dataflow dataflow;
    private final Room room;
    private final Slots<RowFilter> filters = new Slots<>();
    private final FilterIndex index = new FilterIndex(filters);
    private final Hits hits = new Hits();
    private final Lookups lookups;
    private final IncompleteRows incomplete = new IncompleteRows();
    private final ChangedKeys changedKeys;
    /** The live scans that are the most likely to cover another. */
    private final List<Scan> widest = new ArrayList<>();

    private final int[] valueColumns;

    private int liveScans;

    /** It notes the keys of durable scans' rows that come, change or go. */
    public RowStore(TableDefinition table, List<Integer> columns, Dataflow dataflow, ChangedKeys changedKeys) {
        super(table, columns);
        this.table = table;
        this.dataflow = dataflow;
        this.room = new Room(dataflow.heap());
        this.lookups = new Lookups(this, room);
        this.changedKeys = changedKeys;
        this.valueColumns = columns.stream()
                .filter(column -> !table.key().isEmpty() && !table.key().contains(column))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** It is not live yet. The store must have its columns. */
    public Scan newScan(ScanSpec spec) {
        return new Scan(this, spec);
    }

    /** Whether it surely has all the rows of a scan that is not live. */
    public boolean covers(Scan scan) {
        return widest.stream().anyMatch(wide -> wide.spec.covers(scan.spec));
    }

    /** Makes a scan live whose rows it has. */
    public void activate(Scan scan) {
        scan.live = true;
        liveScans++;
        filters.add(scan.filter);
        index.add(scan.filter);
        forEachCandidate(scan, (row, doubt) -> {
            scan.take(Weights.ofRow(row.cells), doubt, 1);
            row.scans++;
        });
        rank(scan);
    }

    /** Makes a scan live, with rows that are as they were after the last transaction. */
    public void activate(Scan scan, LoadedRows loaded) {
        activate(scan);
        rows.ensureCapacity(Math.max(rows.size(), loaded.rows.size()));
        for (Held row : loaded.rows) {
            if (find(row.cells) == null) {
                replace(null, row.cells);
            }
        }
        rank(scan);
    }

    /** Lets go of the rows that no other scan wants. */
    public void release(Scan scan) {
        if (!scan.live) {
            return;
        }
        setDurable(scan, false);
        List<Held> unwanted = new ArrayList<>();
        forEachHeld(scan, row -> {
            if (--row.scans == 0) {
                unwanted.add(row);
            }
        });
        scan.live = false;
        index.remove(scan.filter);
        filters.remove(scan.filter);
        widest.remove(scan);
        if (--liveScans < SCANS_FOR_LOOKUPS / 2) {
            lookups.clear();
        }
        drop(unwanted);
    }

    /** Says whether a live scan's rows are saved. */
    public void setDurable(Scan scan, boolean durable) {
        if (scan.durable != durable) {
            scan.durable = durable;
            forEachHeld(scan, row -> {
                row.durableScans += durable ? 1 : -1;
                if (row.durableScans == (durable ? 1 : 0)) {
                    noteChange(row.cells);
                }
            });
        }
    }

    public IncompleteRows incomplete() {
        return incomplete;
    }

    /** Whether a scan may want a row that it holds. */
    public boolean mayWant(Scan scan, RowKey key) {
        return scan.live && scan.filter.mayPass(held(key).cells, new Frame(), new Hits());
    }

    /** Whether a scan wants a row that it holds, whatever the cells that the row lacks. */
    public boolean surelyWants(Scan scan, RowKey key) {
        Hits own = new Hits();
        return scan.filter.mayPass(held(key).cells, new Frame(), own) && own.doubt(scan.filter.slot()) == null;
    }

    /** Of a row that it holds. Equal only while the row has not changed, even if it has changed back. */
    public Object versionOf(RowKey key) {
        return held(key);
    }

    /** Lets go of a row that lacks a cell, and has turned out to be of use to no scan. */
    public void discard(RowKey key) {
        replace(held(key), null);
    }

    /** Fills in the cells that a row lacks, from one cell for each of its columns. */
    public void complete(RowKey key, @Nullable Object[] cells) {
        Held old = held(key);
        @Nullable Object[] row = old.cells.clone();
        for (int i = 0; i < columns.length; i++) {
            row[columns[i]] = Cells.isMissing(row[columns[i]]) ? cells[i] : row[columns[i]];
        }
        replace(old, row);
    }

    public void forEachDurableKey(Consumer<RowKey> keys) {
        rows.stream().filter(row -> row.durableScans > 0).forEach(row -> keys.accept(form.keyOf(row.cells)));
    }

    /** The cells of a durable row's columns that are not in its key; null if there is no such row. */
    public @Nullable Object @Nullable [] saved(RowKey key) {
        Held row = find(form.rowOf(key));
        return row == null || row.durableScans == 0 ? null : valuesOf(row);
    }

    /** Gives every row as it would be {@link #saved}. */
    public void forEachSaved(BiConsumer<RowKey, @Nullable Object[]> action) {
        rows.forEach(row -> action.accept(form.keyOf(row.cells), valuesOf(row)));
    }

    /** As {@link #restore}, for a store that may have live scans, and so the row. */
    public boolean restoreIfAbsent(RowKey key, @Nullable Object[] saved) {
        return find(form.rowOf(key)) != null || restore(key, saved);
    }

    /** Lets go of the restored rows that no live scan wants. */
    public void dropUnwanted() {
        drop(rows.stream().filter(row -> row.scans == 0).toList());
    }

    /** Takes what was {@link #saved}, before any scan is live. Returns false if the table can no longer have that row. */
    public boolean restore(RowKey key, @Nullable Object[] saved) {
        @Nullable Object[] row = form.rowOf(key);
        for (int i = 0; i < saved.length; i++) {
            row[valueColumns[i]] = saved[i];
        }
        for (int column : columns) {
            if (Cells.hasFormerLabel(row[column], table.columns().get(column).type())) {
                return false;
            }
        }
        put(new Held(row), Weights.ofRow(row));
        incomplete.replace(null, keyIfIncomplete(row));
        return true;
    }

    /** Call once the restored scans are live and durable. The rows that none of them wants go. */
    public void endRestore() {
        changedKeys.clear();
        List<Held> unwanted = rows.stream().filter(row -> row.scans == 0).toList();
        unwanted.forEach(row -> noteChange(row.cells));
        drop(unwanted);
    }

    @Override
    public void close() {
        room.close();
    }

    @Override
    boolean concerns(@Nullable Object[] row) {
        hits.clear();
        index.find(row, hits);
        return hits.count() > 0;
    }

    @Override
    void replace(@Nullable Held old, @Nullable Object @Nullable [] row) {
        if (old != null) {
            long weight = Weights.ofRow(old.cells);
            concerns(old.cells);
            route(old, weight, -1);
            remove(old, weight);
        }
        boolean kept = row != null && concerns(row);
        if (row != null && kept) {
            Held held = new Held(row);
            long weight = Weights.ofRow(row);
            route(held, weight, 1);
            put(held, weight);
        }
        incomplete.replace(
                old == null ? null : keyIfIncomplete(old.cells), row != null && kept ? keyIfIncomplete(row) : null);
        dataflow.propagate();
    }

    /** The rows that may pass a scan's filter, each with why it is not sure to, or is of no use yet. */
    void forEachCandidate(Scan scan, BiConsumer<Held, @Nullable Doubt> action) {
        Frame frame = new Frame();
        Hits own = new Hits();
        boolean allComplete = incomplete.isEmpty();
        Consumer<Held> judge = row -> {
            if (scan.filter.mayPass(row.cells, frame, own)) {
                Doubt lack = allComplete ? null : lackOf(row.cells);
                action.accept(row, lack == null ? own.doubt(scan.filter.slot()) : lack);
            }
        };
        if (liveScans < SCANS_FOR_LOOKUPS
                || !lookups.forEachCandidate(scan.spec, row -> judge.accept(Objects.requireNonNull(find(row))))) {
            rows.forEach(judge);
        }
    }

    private @Nullable Object[] valuesOf(Held row) {
        return Arrays.stream(valueColumns).mapToObj(column -> row.cells[column]).toArray();
    }

    private Held held(RowKey key) {
        return Objects.requireNonNull(find(form.rowOf(key)));
    }

    private void forEachHeld(Scan scan, Consumer<Held> action) {
        forEachCandidate(scan, (row, doubt) -> action.accept(row));
    }

    /** Gives a row to the scans that the hits name. */
    private void route(Held row, long weight, int sign) {
        Doubt lack = lackOf(row.cells);
        boolean durable = false;
        for (int i = 0; i < hits.count(); i++) {
            int slot = hits.slots()[i];
            Scan scan = Objects.requireNonNull(filters.get(slot).scan);
            row.scans += sign;
            row.durableScans += scan.durable ? sign : 0;
            durable |= scan.durable;
            boolean passes = scan.take(weight, lack == null ? hits.doubt(slot) : lack, sign);
            if (scan.consumers().length > 0) {
                dataflow.schedule(scan);
                if (passes) {
                    scan.round.side(sign).add(row.cells);
                }
            }
        }
        if (durable) {
            noteChange(row.cells);
        }
    }

    private void put(Held row, long weight) {
        rows.add(row);
        lookups.change(row.cells, 1);
        room.correct(weight);
    }

    private void remove(Held row, long weight) {
        rows.remove(row);
        lookups.change(row.cells, -1);
        room.correct(-weight);
    }

    private void drop(List<Held> unwanted) {
        for (Held row : unwanted) {
            remove(row, Weights.ofRow(row.cells));
            incomplete.replace(keyIfIncomplete(row.cells), null);
        }
    }

    private void rank(Scan scan) {
        widest.remove(scan);
        widest.add(scan);
        if (widest.size() > MAX_WIDEST) {
            widest.remove(Collections.min(widest, Comparator.comparingLong(one -> one.charged)));
        }
    }

    /** Once half of the rows have changed, all are saved anew. */
    private void noteChange(@Nullable Object[] row) {
        changedKeys.add(form.keyOf(row), rows.size() / 2);
    }

    private @Nullable Doubt lackOf(@Nullable Object[] row) {
        int column = missingColumn(row);
        return column < 0 ? null : new Doubt.Missing(column);
    }

    private @Nullable RowKey keyIfIncomplete(@Nullable Object[] row) {
        return missingColumn(row) < 0 ? null : form.keyOf(row);
    }
}
