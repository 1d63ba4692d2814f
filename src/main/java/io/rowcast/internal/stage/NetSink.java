package io.rowcast.internal.stage;

import io.rowcast.internal.result.ResultShape;
import java.util.Iterator;

/** Takes a committed transaction's effects, once for each result that has any. */
public interface NetSink {

    void accept(int slot, Net net);

    /** For effects that may not fit in memory. They must all be consumed. */
    void accept(int slot, ResultShape shape, Iterator<Effect> effects);
}
