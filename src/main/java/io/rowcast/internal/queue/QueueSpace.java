package io.rowcast.internal.queue;

import java.nio.file.Path;

/** The room that all of an engine's queues share. */
public record QueueSpace(Allowance heap, Allowance disk, Path directory) {
    /** So that a few long queues leave the heap to the many short ones. */
    private static final int SHARES = 8;

    /** Takes heap for a queue that has some already, unless it is its turn to spill. */
    boolean tryHeap(long held, long more) {
        return held + more <= heap.limit() / SHARES && heap.tryTake(more);
    }
}
