package io.rowcast.server;

import org.springframework.util.unit.DataSize;

/** How many subscriptions the server admits by default, so that too many clients get a refusal and the heap holds. */
final class StreamCapacity {

    /** The server at rest, with full backlogs and a full resume buffer. */
    private static final long RESERVED_BYTES = DataSize.ofMegabytes(112).toBytes();

    /** What an open stream keeps with the server's small buffers, even when it has stalled. */
    private static final long STREAM_BYTES = DataSize.ofKilobytes(64).toBytes();

    private static final int LEAST = 100;
    private static final int MOST = 10_000;

    private StreamCapacity() {}

    static int of(long heapBytes) {
        return (int) Math.max(LEAST, Math.min(MOST, (heapBytes - RESERVED_BYTES) / STREAM_BYTES));
    }
}
