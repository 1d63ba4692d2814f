package io.rowcast.internal.bridge;

import io.rowcast.engine.RowChange;

/** Turns row changes into bytes for {@link Bridge#readChanges}. One thread at a time. */
public interface ChangeWriter {

    void add(RowChange change);

    /** How many bytes there are so far. */
    int size();

    byte[] toBytes();
}
