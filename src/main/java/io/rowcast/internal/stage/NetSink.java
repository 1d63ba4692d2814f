package io.rowcast.internal.stage;

import io.rowcast.internal.result.ResultShape;
import java.util.Iterator;

/** Takes a committed transaction's effects, at most once for each result. */
public interface NetSink {

    /** The same effects, possibly none, on each result whose slot is in this part of the array. */
    void accept(int[] slots, int from, int to, Net net);

    /** For effects that may not fit in memory. They must all be consumed. */
    void accept(int slot, ResultShape shape, Iterator<Effect> effects);
}
