package io.rowcast.internal.operator;

import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Frame;
import org.jspecify.annotations.Nullable;

/** A select list with its binds. It projects a row once, however many of the results that share it the row matches. */
public final class Projection implements Operator {

    private final SelectList selectList;
    private final ResultShape shape;
    private final boolean wholeRow;
    private final Binds binds;
    private Delta lastInput = Delta.RESET;
    private Delta lastOutput = Delta.RESET;

    /** Equal select lists must be the same instance. */
    public Projection(SelectList selectList, Binds binds) {
        this.selectList = selectList;
        this.shape = selectList.shape();
        this.wholeRow = selectList.isWholeRow();
        this.binds = binds;
    }

    @Override
    public void apply(Delta input, DeltaSink output) {
        if (wholeRow) {
            output.accept(input);
            return;
        }
        if (input != lastInput) {
            lastOutput = new Delta(project(input.removed()), project(input.added()))
                    .inDoubt(input.removedDoubt(), input.addedDoubt());
            lastInput = input;
        }
        output.accept(lastOutput);
    }

    @Override
    public ResultShape shape() {
        return shape;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Select lists are interned.
    public boolean equals(@Nullable Object other) {
        return other instanceof Projection that && selectList == that.selectList && binds.sameValues(that.binds);
    }

    @Override
    public int hashCode() {
        return 31 * System.identityHashCode(selectList) + binds.hashOfValues();
    }

    private @Nullable Object @Nullable [] project(@Nullable Object @Nullable [] row) {
        return row == null ? null : selectList.evaluate(new Frame().on(row, binds));
    }
}
