package io.rowcast.internal.index;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Truths;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A template with its binds. Whoever indexes one extends it with what a match leads to, to save an object each. */
public class Filter extends Binds {

    private final Term term;
    int slot = -1;

    /** Whether it was indexed while its table had no room for more probes. */
    boolean columnsOnly;

    protected Filter(Term term, Binds binds) {
        super(binds);
        this.term = term;
    }

    public final Term term() {
        return term;
    }

    /** Its number among the {@link Slots}. */
    public final int slot() {
        return slot;
    }

    /** Judges a row with the VM alone, and adds the filter to the hits unless it is sure not to match. */
    public final void judge(@Nullable Object[] row, Frame frame, Hits hits) {
        int truths = term.program().truths(frame.on(row, this));
        if (truths == Truths.TRUE) {
            hits.add(slot);
        } else if (Truths.mayBeTrue(truths)) {
            hits.addInDoubt(slot, frame.doubt());
        }
    }

    /** Whether it is sure to match no row of a table, as when it compares a column with NULL. */
    public final boolean passesNothing(TableDefinition table) {
        Object[] anyRow = new Object[table.columns().size()];
        Arrays.fill(anyRow, Cells.MISSING);
        return !Truths.mayBeTrue(term.program().truths(new Frame().on(anyRow, this)));
    }

    /** How the index would find it, for people to read. */
    public final String describeAccess(TableDefinition table) {
        return new AccessPlan(term, this, true).describe(table);
    }
}
