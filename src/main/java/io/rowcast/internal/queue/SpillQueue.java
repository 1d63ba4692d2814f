package io.rowcast.internal.queue;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** First in, first out. The oldest items are on the heap, and the rest in files. One thread at a time. */
public final class SpillQueue<T> implements AutoCloseable {
    /** A queue that never runs empty still gives its disk space back, a file at a time. */
    private static final long FILE_BYTES = 64L << 20;

    private final QueueSpace space;
    private final Codec<T> codec;
    private final Deque<Weighed<T>> onHeap = new ArrayDeque<>(1);
    private final Deque<Spilled<T>> onDisk = new ArrayDeque<>(0);
    private long heapBytes;

    public SpillQueue(QueueSpace space, Codec<T> codec) {
        this.space = space;
        this.codec = codec;
    }

    public void add(T item) {
        Spilled<T> last = onDisk.peekLast();
        if (last == null) {
            long bytes = codec.weigh(item);
            if (space.tryHeap(heapBytes, bytes)) {
                heapBytes += bytes;
                onHeap.add(new Weighed<>(item, bytes));
                return;
            }
        }
        if (last == null || last.file.length() >= FILE_BYTES) {
            SpillFile<T> file = new SpillFile<>(space, codec);
            last = new Spilled<>(file, file.cursor());
            onDisk.add(last);
        }
        last.file.append(item);
    }

    public @Nullable T poll() {
        Weighed<T> oldest = onHeap.poll();
        if (oldest != null) {
            heapBytes -= oldest.bytes;
            space.heap().giveBack(oldest.bytes);
            return oldest.item;
        }
        Spilled<T> first = onDisk.peek();
        if (first == null || first.cursor.left() == 0) {
            return null;
        }
        T item = first.cursor.next();
        if (first.cursor.left() == 0) {
            onDisk.remove().file.close();
        }
        return item;
    }

    /** The size of what waits. */
    public long bytes() {
        long bytes = heapBytes;
        for (Spilled<T> spilled : onDisk) {
            bytes += spilled.cursor.left();
        }
        return bytes;
    }

    /** Whether it uses the disk, and all queues together use more of that than they may. */
    public boolean isOutOfSpace() {
        return !onDisk.isEmpty() && space.disk().isExceeded();
    }

    /** Discards what waits. */
    @Override
    public void close() {
        space.heap().giveBack(heapBytes);
        heapBytes = 0;
        onHeap.clear();
        while (!onDisk.isEmpty()) {
            onDisk.remove().file.close();
        }
    }

    private record Weighed<T>(T item, long bytes) {}

    private record Spilled<T>(SpillFile<T> file, SpillFile<T>.Cursor cursor) {}
}
