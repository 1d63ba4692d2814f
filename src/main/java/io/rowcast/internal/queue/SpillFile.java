package io.rowcast.internal.queue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;

/**
 * A temporary file of items that only its owner can read. Thread-safe. It is no channel, because interrupting one reader
 * would close that for all.
 */
final class SpillFile<T> implements AutoCloseable {
    private static final int TAIL_BYTES = 4096;

    private final Codec<T> codec;
    private final Allowance disk;
    private final File path;
    private final RandomAccessFile file;
    private final boolean unlinked;

    /** The newest items. Writing each small one by itself would cost the engine two system calls. */
    private final ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES);

    private long length;

    SpillFile(QueueSpace space, Codec<T> codec) {
        this.codec = codec;
        this.disk = space.disk();
        try {
            path = Files.createTempFile(space.directory(), "rowcast-", ".spill").toFile();
            file = open(path);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot make a spill file in " + space.directory(), e);
        }
        // Where an open file can be deleted, not even a crash leaves rows behind.
        unlinked = path.delete();
    }

    synchronized long length() {
        return length;
    }

    synchronized void append(T item) {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream(512);
        try (DataOutputStream out = new DataOutputStream(buffer)) {
            out.writeInt(0);
            codec.write(out, item);
            byte[] bytes = buffer.toByteArray();
            ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES);
            if (bytes.length > tail.remaining()) {
                file.seek(tailStart());
                file.write(tail.array(), 0, tail.position());
                tail.clear();
            }
            if (bytes.length > tail.remaining()) {
                file.write(bytes);
            } else {
                tail.put(bytes);
            }
            length += bytes.length;
            disk.take(bytes.length);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write a spill file in " + path.getParent(), e);
        }
    }

    Cursor cursor() {
        return new Cursor();
    }

    @Override
    public synchronized void close() {
        disk.giveBack(length);
        length = 0;
        try {
            file.close();
            if (!unlinked) {
                Files.deleteIfExists(path.toPath());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static RandomAccessFile open(File path) throws IOException {
        try {
            return new RandomAccessFile(path, "rw");
        } catch (IOException e) {
            Files.deleteIfExists(path.toPath());
            throw e;
        }
    }

    private long tailStart() {
        return length - tail.position();
    }

    private synchronized byte[] bytesAt(long offset) throws IOException {
        if (offset >= tailStart()) {
            int start = (int) (offset - tailStart()) + Integer.BYTES;
            return Arrays.copyOfRange(tail.array(), start, start + tail.getInt(start - Integer.BYTES));
        }
        byte[] header = new byte[Integer.BYTES];
        file.seek(offset);
        file.readFully(header);
        byte[] bytes = new byte[ByteBuffer.wrap(header).getInt()];
        file.readFully(bytes);
        return bytes;
    }

    /** One reader's place. */
    final class Cursor {
        private long offset;

        /** The bytes that it has yet to read. */
        long left() {
            return length() - offset;
        }

        T next() {
            try {
                byte[] bytes = bytesAt(offset);
                offset += Integer.BYTES + bytes.length;
                return codec.read(new DataInputStream(new ByteArrayInputStream(bytes)));
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot read a spill file in " + path.getParent(), e);
            }
        }
    }
}
