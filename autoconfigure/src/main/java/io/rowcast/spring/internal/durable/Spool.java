package io.rowcast.spring.internal.durable;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes that are written once and read any number of times, from a temporary file once they are many. One thread at a time. */
final class Spool extends OutputStream {

    private static final int HEAP_BYTES = 4 << 20;
    private static final int READ_BYTES = 64 << 10;

    private final Path directory;
    private byte[] tail = new byte[0];
    private int used;
    private long spilled;
    private @Nullable RandomAccessFile file;
    private @Nullable File undeleted;

    Spool(Path directory) {
        this.directory = directory;
    }

    @Override
    public void write(int value) throws IOException {
        makeRoom(1);
        tail[used++] = (byte) value;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int part = Math.min(length - done, HEAP_BYTES);
            makeRoom(part);
            System.arraycopy(bytes, offset + done, tail, used, part);
            used += part;
            done += part;
        }
    }

    long size() {
        return spilled + used;
    }

    /** From the start. It ends the use of an earlier one. */
    InputStream read() throws IOException {
        InputStream rest = new ByteArrayInputStream(tail, 0, used);
        RandomAccessFile from = file;
        if (from == null) {
            return rest;
        }
        from.seek(0);
        return new SequenceInputStream(new BufferedInputStream(new FileBytes(from), READ_BYTES), rest);
    }

    @Override
    public void close() throws IOException {
        tail = new byte[0];
        used = 0;
        if (file != null) {
            file.close();
        }
        if (undeleted != null) {
            Files.deleteIfExists(undeleted.toPath());
        }
    }

    private void makeRoom(int bytes) throws IOException {
        if (used + bytes > HEAP_BYTES) {
            opened().write(tail, 0, used);
            spilled += used;
            used = 0;
        }
        if (used + bytes > tail.length) {
            tail = Arrays.copyOf(tail, Math.min(HEAP_BYTES, Math.max(512, 2 * (used + bytes))));
        }
    }

    private RandomAccessFile opened() throws IOException {
        if (file == null) {
            File path = Files.createTempFile(directory, "rowcast-", ".spill").toFile();
            undeleted = path;
            file = new RandomAccessFile(path, "rw");
            // Where an open file can be deleted, not even a crash leaves rows behind.
            undeleted = path.delete() ? null : path;
        }
        return file;
    }

    /** Leaves the file open when it is closed. */
    private static final class FileBytes extends InputStream {

        private final RandomAccessFile file;

        FileBytes(RandomAccessFile file) {
            this.file = file;
        }

        @Override
        public int read() throws IOException {
            return file.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return file.read(bytes, offset, length);
        }
    }
}
