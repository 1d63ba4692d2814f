package io.rowcast.spring.internal.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The rest of the event that a stream is sending. It waits on disk while the socket is full. One thread at a time. */
final class Unsent {

    /** The container copies whatever the socket does not take, so it is given little at a time. */
    private static final int CHUNK_BYTES = 8192;

    private static final Log LOG = LogFactory.getLog(Unsent.class);
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final Path directory;
    private ByteBuffer heap = NOTHING;
    private @Nullable FileChannel file;

    Unsent(Path directory) {
        this.directory = directory;
    }

    boolean isEmpty() {
        return file == null && !heap.hasRemaining();
    }

    /** The text is not changed, and not copied. */
    void set(byte[] text) {
        heap = ByteBuffer.wrap(text);
    }

    /** Removes the next few bytes. The buffer has an array. */
    ByteBuffer take() throws IOException {
        ByteBuffer chunk;
        if (file == null) {
            chunk = heap.slice(heap.position(), Math.min(CHUNK_BYTES, heap.remaining()));
            heap.position(heap.position() + chunk.remaining());
            if (!heap.hasRemaining()) {
                heap = NOTHING;
            }
        } else {
            chunk = ByteBuffer.allocate(CHUNK_BYTES);
            if (file.read(chunk) < 0 || file.position() == file.size()) {
                discard();
            }
            chunk.flip();
        }
        return chunk;
    }

    /** Gives up the heap that a large event holds. */
    void park() {
        if (heap.capacity() <= CHUNK_BYTES) {
            return;
        }
        if (heap.remaining() <= CHUNK_BYTES) {
            heap = ByteBuffer.allocate(heap.remaining()).put(heap).flip();
            return;
        }
        try {
            FileChannel parked = FileChannel.open(
                    Files.createTempFile(directory, "rowcast-event", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
            file = parked;
            for (ByteBuffer rest = heap.slice(); rest.hasRemaining(); ) {
                parked.write(rest);
            }
            parked.position(0);
            heap = NOTHING;
        } catch (IOException e) {
            LOG.debug("An event stays in the heap, since it cannot be written to a temporary file", e);
            closeFile();
        }
    }

    void discard() {
        heap = NOTHING;
        closeFile();
    }

    private void closeFile() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            LOG.debug("An event's temporary file was not closed", e);
        }
        file = null;
    }
}
