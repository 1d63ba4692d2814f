package io.rowcast.internal.queue;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** How a queue's items are sized and spilled. */
public interface Codec<T> {
    /** About how much heap the item takes. */
    long weigh(T item);

    void write(DataOutput out, T item) throws IOException;

    T read(DataInput in) throws IOException;
}
