package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.internal.result.ResultShape;
import org.jspecify.annotations.Nullable;

/**
 * A change of an aggregate whose previous row is computed only on request, from a copy of its former totals. Most listeners
 * never ask, and the row would be half of what a change allocates.
 */
public final class Recount extends Effect {

    private final Rows rows;
    private final long[] formerTotals;

    public Recount(ResultShape shape, @Nullable Object[] row, Rows rows, long[] formerTotals) {
        super(shape, Change.Kind.UPDATED, row, null, null);
        this.rows = rows;
        this.formerTotals = formerTotals;
    }

    @Override
    @Nullable
    Object[] previous() {
        return rows.rowOf(formerTotals);
    }

    /** Turns a copy of totals into a result's row, on any thread. */
    public interface Rows {
        @Nullable
        Object[] rowOf(long[] totals);
    }
}
