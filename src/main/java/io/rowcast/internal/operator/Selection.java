package io.rowcast.internal.operator;

import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Doubt;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Node;
import io.rowcast.internal.vm.Truths;
import org.jspecify.annotations.Nullable;

/** A filter that no index serves, since it reads cells that an operator has made. */
public final class Selection implements Operator {

    private final Node condition;
    private final Binds binds;
    private final Frame frame = new Frame();
    private @Nullable Doubt doubt;

    public Selection(Bound condition) {
        this.condition = condition.programs().only();
        this.binds = condition.binds();
    }

    @Override
    public void apply(Delta input, DeltaSink output) {
        if (input.isReset()) {
            output.accept(input);
            return;
        }
        @Nullable Object[] removed = input.removed();
        @Nullable Object[] added = input.added();
        Doubt ofRemoved = null;
        Doubt ofAdded = null;
        if (removed != null && mayPass(removed)) {
            ofRemoved = input.removedDoubt() == null ? doubt : input.removedDoubt();
        } else {
            removed = null;
        }
        if (added != null && mayPass(added)) {
            ofAdded = input.addedDoubt() == null ? doubt : input.addedDoubt();
        } else {
            added = null;
        }
        if (removed != null || added != null) {
            output.accept(new Delta(removed, added).inDoubt(ofRemoved, ofAdded));
        }
    }

    /** Whether a row passes, or would but for a {@link #doubt}. */
    public boolean mayPass(@Nullable Object[] row) {
        int truths = condition.truths(frame.on(row, binds));
        boolean may = Truths.mayBeTrue(truths);
        doubt = may && truths != Truths.TRUE ? frame.doubt() : null;
        return may;
    }

    /** Why the last row is not sure to pass, if it is not. */
    public @Nullable Doubt doubt() {
        return doubt;
    }
}
