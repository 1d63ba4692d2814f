package io.rowcast.internal.queue;

import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** First in, first out. It is on the heap until it has no room there, and then in files until it is empty. One thread at a time. */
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
        if (onDisk.isEmpty()) {
            long bytes = codec.weigh(item);
            if (space.tryHeap(heapBytes, bytes)) {
                heapBytes += bytes;
                onHeap.add(new Weighed<>(item, bytes));
                return;
            }
        }
        // A queue that has fallen behind leaves the heap to those that have not.
        while (!onHeap.isEmpty()) {
            spill(onHeap.element().item);
            takeFromHeap();
        }
        spill(item);
    }

    /** Adds an item. If there is no room, or the disk fails, it discards them all and returns false. */
    public boolean offer(T item) {
        boolean kept;
        try {
            add(item);
            kept = !isOutOfSpace();
        } catch (UncheckedIOException e) {
            kept = false;
        }
        if (!kept) {
            close();
        }
        return kept;
    }

    private void spill(T item) {
        Spilled<T> last = onDisk.peekLast();
        if (last == null || last.file.length() >= FILE_BYTES) {
            SpillFile<T> file = new SpillFile<>(space, codec);
            last = new Spilled<>(file, file.cursor());
            onDisk.add(last);
        }
        last.file.append(item);
    }

    public @Nullable T poll() {
        Spilled<T> first = onDisk.peek();
        if (first == null || first.cursor.left() == 0) {
            return onHeap.isEmpty() ? null : takeFromHeap();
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

    private T takeFromHeap() {
        Weighed<T> oldest = onHeap.remove();
        heapBytes -= oldest.bytes;
        space.heap().giveBack(oldest.bytes);
        return oldest.item;
    }

    private record Weighed<T>(T item, long bytes) {}

    private record Spilled<T>(SpillFile<T> file, SpillFile<T>.Cursor cursor) {}
}
