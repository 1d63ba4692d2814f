package io.rowcast.spring.internal.setup.postgres;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets the messages of a flood gather for a moment. The server sends each by itself, and a reader that keeps up would have to be
 * woken for each, at the server's expense. For one thread at a time.
 */
final class GatheringInput extends FilterInputStream {

    private static final long NAP_NANOS = 500_000;

    /** So many reads in a row, none of which waited as long as a nap, are a flood. A small transaction causes fewer. */
    private static final int FLOOD = 16;

    private int quickReads;

    GatheringInput(InputStream socket) {
        super(socket);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (quickReads == FLOOD && in.available() == 0) {
            LockSupport.parkNanos(NAP_NANOS);
        }
        long began = System.nanoTime();
        try {
            return in.read(into, offset, length);
        } finally {
            quickReads = System.nanoTime() - began < NAP_NANOS ? Math.min(quickReads + 1, FLOOD) : 0;
        }
    }
}
