package io.rowcast.spring.internal.setup.postgres;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Lets the messages of a flood gather for a moment. The server sends each by itself, and a reader that keeps up would have to be
 * woken for each, at the server's expense. For one thread at a time.
 */
final class GatheringInput extends FilterInputStream {

    private static final long NAP_NANOS = 500_000;

    /** So many reads in a row, none of which waited as long as a nap, are a flood. A small transaction causes fewer. */
    private static final int FLOOD = 16;

    private final LongSupplier nanoTime;
    private final LongConsumer nap;
    private int quickReads;

    GatheringInput(InputStream socket) {
        this(socket, System::nanoTime, LockSupport::parkNanos);
    }

    GatheringInput(InputStream socket, LongSupplier nanoTime, LongConsumer nap) {
        super(socket);
        this.nanoTime = nanoTime;
        this.nap = nap;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (quickReads == FLOOD && in.available() == 0) {
            nap.accept(NAP_NANOS);
        }
        long began = nanoTime.getAsLong();
        try {
            return in.read(into, offset, length);
        } finally {
            quickReads = nanoTime.getAsLong() - began < NAP_NANOS ? Math.min(quickReads + 1, FLOOD) : 0;
        }
    }
}
