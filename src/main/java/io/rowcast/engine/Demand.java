package io.rowcast.engine;

import org.jspecify.annotations.Nullable;

/** Something that needs reads, one at a time. The {@link ReadQueue} keeps its fields. */
abstract class Demand {
    final Reads reads;

    /** Whether a read is needed that has not started. */
    boolean wanted;

    /** Its place among the reads that callers wait for; 0 if nobody waits for the wanted one. */
    long ticket;

    @Nullable
    FencedRead current;

    int failures;

    Demand(Reads reads) {
        this.reads = reads;
    }

    /** Whether a read would be of use to anybody. */
    abstract boolean isNeeded();

    /** Null if it turns out to need none now. */
    abstract @Nullable FencedRead startRead();

    /** Settles the tickets that it has taken over from its reads, since no answer is coming soon. */
    void releaseWaiters() {}

    final void want() {
        reads.queue().want(this);
    }

    final void cancel() {
        reads.queue().cancel(this);
        releaseWaiters();
    }
}
