package io.rowcast.internal.match;

import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.operator.DeltaSink;

/** Stages a transaction's rows for the results that fold them, as the {@link Stage} does for the others. */
public interface FoldInputs {

    /** The sink for the results in part of an array, until the next call. */
    DeltaSink of(int[] slots, int from, int to, FoldProgram program);
}
