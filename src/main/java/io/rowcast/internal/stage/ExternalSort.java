package io.rowcast.internal.stage;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of byte strings by two numbers, in bounded memory. Sorted runs go to one temporary file that only its
 * owner can read, and that is gone when this is closed or the process ends.
 */
final class ExternalSort implements AutoCloseable {

    private static final int ITEM_OVERHEAD = 64;
    private static final int BUFFER_BYTES = 16 * 1024;
    private static final Comparator<Item> ORDER =
            Comparator.comparingLong(Item::major).thenComparingLong(Item::minor);

    private final StagingLimits limits;
    private final List<Item> unsorted = new ArrayList<>();
    private final List<Run> runs = new ArrayList<>();
    private long unsortedBytes;
    private @Nullable FileChannel file;

    ExternalSort(StagingLimits limits) {
        this.limits = limits;
    }

    void add(long major, long minor, byte[] payload) {
        unsorted.add(new Item(major, minor, payload));
        unsortedBytes += ITEM_OVERHEAD + payload.length;
        if (unsortedBytes > limits.bytes()) {
            writeRun();
        }
    }

    /** Call once, after the last {@link #add}. */
    Cursor sorted() {
        if (!unsorted.isEmpty()) {
            writeRun();
        }
        return new Cursor();
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void writeRun() {
        unsorted.sort(ORDER);
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile(limits.directory(), "rowcast-", ".spill"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            long start = file.position();
            DataOutputStream out =
                    new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
            for (Item item : unsorted) {
                out.writeLong(item.major);
                out.writeLong(item.minor);
                out.writeInt(item.payload.length);
                out.write(item.payload);
            }
            out.flush();
            runs.add(new Run(file, start, file.position(), unsorted.size()));
        } catch (IOException e) {
            throw failure(e);
        }
        unsorted.clear();
        unsortedBytes = 0;
    }

    private UncheckedIOException failure(IOException cause) {
        return new UncheckedIOException(
                "Cannot stage a large transaction in " + limits.directory() + ": " + cause, cause);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
    record Item(long major, long minor, byte[] payload) {}

    /** Merges the runs. */
    final class Cursor {
        private final PriorityQueue<Head> heads =
                new PriorityQueue<>(Comparator.comparing(Head::item, ORDER).thenComparingLong(head -> head.run.end));

        private Cursor() {
            runs.forEach(this::advance);
        }

        boolean hasNext() {
            return !heads.isEmpty();
        }

        boolean isAt(long major) {
            return hasNext() && peek().major == major;
        }

        Item peek() {
            return heads.element().item;
        }

        Item next() {
            Head head = heads.remove();
            advance(head.run);
            return head.item;
        }

        private void advance(Run run) {
            try {
                if (run.items-- > 0) {
                    DataInputStream in = run.input();
                    heads.add(new Head(new Item(in.readLong(), in.readLong(), in.readNBytes(in.readInt())), run));
                }
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    private record Head(Item item, Run run) {}

    /** A stretch of the file, read without moving the channel's position. */
    private static final class Run extends InputStream {
        private final FileChannel file;
        private final long end;
        private long position;
        private int items;
        private @Nullable DataInputStream input;

        Run(FileChannel file, long start, long end, int items) {
            this.file = file;
            this.position = start;
            this.end = end;
            this.items = items;
        }

        DataInputStream input() {
            if (input == null) {
                input = new DataInputStream(
                        new BufferedInputStream(this, (int) Math.min(BUFFER_BYTES, end - position)));
            }
            return input;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = file.read(ByteBuffer.wrap(bytes, offset, length), position);
            position += Math.max(count, 0);
            return count;
        }
    }
}
