package io.rowcast.internal.match;

import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.operator.DeltaSink;

/** Stages a transaction's rows for the results that fold them, as the {@link Stage} does for the others. */
public interface FoldInputs {

    /** Call before each row change that may have output. */
    void beginChange();

    /** The sink for the results in part of an array, which no other call names for this row change. */
    DeltaSink of(int[] slots, int from, int to, FoldProgram program);
}
