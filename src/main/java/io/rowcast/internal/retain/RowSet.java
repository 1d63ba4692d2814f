package io.rowcast.internal.retain;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.type.Cells;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenCustomHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of some of a table's rows, by key, which follow the table's changes. They supply what a change leaves out: the
 * old row, and large cells that it has not touched. A row has null for every other column.
 */
public abstract class RowSet {
    /** So many rows may wait for their keys even if few are held. */
    private static final int LEAST_PARKED = 1024;

    final Form form;
    final int[] columns;
    final ObjectLinkedOpenCustomHashSet<Held> rows;

    private final boolean isBag;
    private final Held probe = new Held(new Object[0]);
    /** Rows whose key another row has. A deferred key allows that until the commit. */
    private final Map<RowKey, List<@Nullable Object[]>> parked = new HashMap<>();

    private int parkedRows;
    private boolean keysTaken;

    RowSet(TableDefinition table, List<Integer> columns) {
        Relation.Scan all = new Relation.Scan(table, Expr.Constant.TRUE, columns);

        this.columns = columns.stream().mapToInt(Integer::intValue).toArray();
        this.isBag = table.key().isEmpty();
        this.form = new Form(all.types().size(), all.key());
        this.rows = new ObjectLinkedOpenCustomHashSet<>(0, new ByKey(form));
    }

    /** Whether a row belongs here, or may. */
    abstract boolean concerns(@Nullable Object[] row);

    /** Takes out a row that it holds, and puts in one whose key is free then, if that concerns it. */
    abstract void replace(@Nullable Held old, @Nullable Object @Nullable [] row);

    /** Takes a change of the table. Returns false if that contradicts the rows, which are then of no use. */
    public final boolean apply(Delta change) {
        if (change.isReset()) {
            parked.clear();
            parkedRows = 0;
            while (!rows.isEmpty()) {
                replace(rows.last(), null);
            }
            return true;
        }
        return isBag ? applyToBag(change.removed(), change.added()) : applyByKey(change.removed(), change.added());
    }

    /** Call after a transaction's last change. Returns false if two rows have one key. */
    public final boolean commit() {
        keysTaken = false;
        return parked.isEmpty();
    }

    final @Nullable Held find(@Nullable Object[] row) {
        probe.cells = row;
        return rows.get(probe);
    }

    /** The first of its columns that the row lacks; else -1. */
    final int missingColumn(@Nullable Object[] row) {
        for (int column : columns) {
            if (Cells.isMissing(row[column])) {
                return column;
            }
        }
        return -1;
    }

    /** A row with these cells in its columns. In a bag, it is the next of its kind. */
    final @Nullable Object[] rowOf(@Nullable Object[] cells) {
        @Nullable Object[] row = new Object[form.width];
        for (int i = 0; i < columns.length; i++) {
            row[columns[i]] = cells[i];
        }
        return isBag ? numbered(row, copiesOf(row) + 1) : row;
    }

    private boolean applyByKey(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        if (lacksKey(before) || lacksKey(after)) {
            return false;
        }
        boolean takesKey = after != null && !form.equals(before, after);
        Held old = before == null ? null : find(before);
        if (before != null && old != null && contradicts(old.cells, before)) {
            // It may be another row with that key.
            if (!unpark(before) && (!keysTaken || concerns(before))) {
                return false;
            }
            old = null;
        } else if (before != null && old == null && missingColumn(before) < 0 && concerns(before)) {
            return false;
        }
        keysTaken |= takesKey;
        @Nullable Object[] row = after == null ? null : narrowed(after, old);

        if (row != null && (takesKey || old == null) && find(row) != null) {
            park(row);
            row = null;
        }
        if (!Cells.sameRow(old == null ? null : old.cells, row)) {
            replace(old, row);
        }
        if (old != null && !parked.isEmpty() && find(old.cells) == null) {
            promote(form.keyOf(old.cells));
        }
        return parkedRows <= rows.size() + LEAST_PARKED;
    }

    private boolean applyToBag(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        @Nullable Object[] removed = before == null || !concerns(before) ? null : narrowed(before, null);
        @Nullable Object[] added = after == null || !concerns(after) ? null : narrowed(after, null);
        if ((removed != null && missingColumn(removed) >= 0) || (added != null && missingColumn(added) >= 0)) {
            return false;
        }
        if (Cells.sameRow(removed, added)) {
            return true;
        }
        Held old = removed == null ? null : find(numbered(removed, copiesOf(removed)));
        if (removed != null && old == null) {
            return false;
        }
        replace(old, added == null ? null : numbered(added, copiesOf(added) + 1));
        return true;
    }

    /** Its own columns of a row. A cell that is missing is unchanged. */
    private @Nullable Object[] narrowed(@Nullable Object[] row, @Nullable Held old) {
        @Nullable Object[] own = new Object[form.width];
        for (int column : columns) {
            Object cell = row[column];
            boolean unchanged = old != null && (Cells.isMissing(cell) || Cells.same(cell, old.cells[column]));
            own[column] = old != null && unchanged ? old.cells[column] : cell;
        }
        return own;
    }

    private boolean contradicts(@Nullable Object[] held, @Nullable Object[] sent) {
        for (int column : columns) {
            if (!Cells.isMissing(held[column])
                    && !Cells.isMissing(sent[column])
                    && !Cells.same(held[column], sent[column])) {
                return true;
            }
        }
        return false;
    }

    private boolean lacksKey(@Nullable Object @Nullable [] row) {
        for (int i = 0; row != null && i < form.key.length; i++) {
            if (Cells.isMissing(row[form.key[i]])) {
                return true;
            }
        }
        return false;
    }

    private void park(@Nullable Object[] row) {
        if (concerns(row)) {
            parked.computeIfAbsent(form.keyOf(row), key -> new ArrayList<>(1)).add(row);
            parkedRows++;
        }
    }

    private boolean unpark(@Nullable Object[] sent) {
        RowKey key = form.keyOf(sent);
        List<@Nullable Object[]> waiting = parked.getOrDefault(key, List.of());
        for (int i = 0; i < waiting.size(); i++) {
            if (!contradicts(waiting.get(i), sent)) {
                takeParked(key, waiting, i);
                return true;
            }
        }
        return false;
    }

    private void promote(RowKey key) {
        List<@Nullable Object[]> waiting = parked.get(key);
        if (waiting != null) {
            replace(null, takeParked(key, waiting, 0));
        }
    }

    private @Nullable Object[] takeParked(RowKey key, List<@Nullable Object[]> waiting, int at) {
        if (waiting.size() == 1) {
            parked.remove(key);
        }
        parkedRows--;
        return waiting.remove(at);
    }

    /** Equal rows are numbered from 1 without gaps, so a search by doubling finds the last. */
    private int copiesOf(@Nullable Object[] row) {
        int known = 0;
        int step = 1;
        for (; find(numbered(row, known + step)) != null; step *= 2) {
            known += step;
        }
        for (step /= 2; step > 0; step /= 2) {
            known += find(numbered(row, known + step)) == null ? 0 : step;
        }
        return known;
    }

    private static @Nullable Object[] numbered(@Nullable Object[] row, int copy) {
        row[row.length - 1] = copy;
        return row;
    }

    private record ByKey(Form form) implements Hash.Strategy<Held> {
        @Override
        public int hashCode(Held row) {
            return form.hashCode(row.cells);
        }

        @Override
        public boolean equals(@Nullable Held left, @Nullable Held right) {
            return left == right || (left != null && right != null && form.equals(left.cells, right.cells));
        }
    }
}
