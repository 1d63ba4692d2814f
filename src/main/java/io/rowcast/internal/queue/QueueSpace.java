package io.rowcast.internal.queue;

import java.nio.file.Path;

/** The room that all of an engine's queues share. */
public record QueueSpace(Allowance heap, Allowance disk, Path directory) {
    /** So that a few long queues leave the heap to the many short ones. */
    private static final int SHARES = 8;

    /** Each queue has this much whatever the others take, so that one which keeps up never waits for the disk. */
    private static final long OWN_BYTES = 4096;

    /** Takes heap for a queue that has some already, unless it is its turn to spill. */
    boolean tryHeap(long held, long more) {
        if (held + more > heap.limit() / SHARES) {
            return false;
        }
        if (held + more <= OWN_BYTES) {
            heap.take(more);
            return true;
        }
        return heap.tryTake(more);
    }
}
