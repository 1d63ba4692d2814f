package io.rowcast.spring.internal.cluster;

import io.rowcast.spring.internal.setup.Deadline;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What waits to be written to the relay, and the releases that wait for that. Thread-safe, with one thread that takes. */
final class Outbox {

    static final int PIECE_BYTES = 128 * 1024;

    private static final int ROW_BYTES = 2 * PIECE_BYTES;
    private static final int MOST_BYTES = 16 * ROW_BYTES;

    private final Deque<Entry> entries = new ArrayDeque<>();
    private final Deque<Release> releases = new ArrayDeque<>();
    private long bytes;
    private long added;
    private long written;
    private boolean draining;
    private boolean abandoned;

    /** The pieces of a row that is no opening. */
    static List<byte[]> pieces(byte[] payload) {
        List<byte[]> pieces = new ArrayList<>();
        ByteBuffer in = ByteBuffer.wrap(payload);
        while (in.hasRemaining()) {
            byte[] piece = new byte[in.getInt()];
            in.get(piece);
            pieces.add(piece);
        }
        return pieces;
    }

    /** Waits for room. */
    synchronized void addPiece(byte[] piece) throws InterruptedException {
        while (bytes >= MOST_BYTES && !draining && !abandoned) {
            wait();
        }
        add(new Entry(false, piece));
    }

    /** Does not wait, since the thread that takes may be the caller. */
    synchronized void addOpening(Opening opening) {
        add(new Entry(true, opening.toBytes()));
    }

    /** The same release, held back until all that has been added by now is written. */
    synchronized Runnable onceWritten(Runnable release) {
        long mark = added;
        return written == mark ? release : () -> release(new Release(mark, release));
    }

    /** Returns once all that has been added by now is written, or never will be. */
    synchronized void awaitWritten() throws InterruptedException {
        long mark = added;
        while (written < mark && !abandoned) {
            wait();
        }
    }

    /** The same, until the deadline at most. */
    void awaitWritten(Deadline deadline) throws InterruptedException {
        deadline.await(this, () -> written >= added || abandoned);
    }

    /** The next row, which stays here until it is {@link #written}. Null if there is none by the deadline. */
    synchronized @Nullable Batch next(Deadline deadline) throws InterruptedException {
        while (entries.isEmpty()) {
            if (deadline.hasPassed() || abandoned) {
                return null;
            }
            wait(deadline.remainingMillis());
        }
        if (entries.element().isOpening()) {
            return new Batch(true, entries.element().bytes(), 1);
        }
        List<byte[]> pieces = new ArrayList<>();
        int size = 0;
        for (Entry entry : entries) {
            if (entry.isOpening() || size >= ROW_BYTES) {
                break;
            }
            pieces.add(entry.bytes());
            size += Integer.BYTES + entry.bytes().length;
        }
        ByteBuffer row = ByteBuffer.allocate(size);
        pieces.forEach(piece -> row.putInt(piece.length).put(piece));
        return new Batch(false, row.array(), pieces.size());
    }

    synchronized void written(Batch batch) {
        for (int i = 0; i < batch.entries() && !abandoned; i++) {
            bytes -= entries.remove().bytes().length;
        }
        written += batch.entries();
        while (!releases.isEmpty() && releases.element().mark() <= written) {
            releases.remove().action().run();
        }
        notifyAll();
    }

    /** Capture is stopping, so no more than the rest of a row is added. */
    synchronized void stopWaitingForRoom() {
        draining = true;
        notifyAll();
    }

    /** Nothing more is written, and so nothing more released that followers lack. */
    synchronized void abandon() {
        abandoned = true;
        entries.clear();
        releases.clear();
        notifyAll();
    }

    private void add(Entry entry) {
        added++;
        if (!abandoned) {
            entries.add(entry);
            bytes += entry.bytes().length;
            notifyAll();
        }
    }

    private synchronized void release(Release release) {
        if (release.mark() <= written) {
            release.action().run();
        } else if (!abandoned) {
            releases.add(release);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Batch(boolean isOpening, byte[] payload, int entries) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Entry(boolean isOpening, byte[] bytes) {}

    private record Release(long mark, Runnable action) {}
}
