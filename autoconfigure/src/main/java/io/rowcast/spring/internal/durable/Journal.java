package io.rowcast.spring.internal.durable;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.engine.BatchRun;
import io.rowcast.engine.BatchWriter;
import io.rowcast.engine.StateSink;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.setup.Bytes;
import io.rowcast.spring.internal.store.Segment;
import io.rowcast.spring.internal.store.Store;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * What one store transaction is to write, in order. It is filled in the engine's turn and then handed to the committer, which
 * can replay it until the store has taken it. Adding never throws: a disk's failure is kept for {@link #prepare}.
 */
final class Journal implements StateSink, AutoCloseable {

    private static final Log LOG = LogFactory.getLog(Journal.class);

    private static final int SEGMENT_BYTES = 256 << 10;

    /** Past this, all segments that are open are ended. */
    private static final int OPEN_BYTES = 8 << 20;

    /** The heap that an open segment takes beside its batches. */
    private static final int OPEN_OVERHEAD = 600;

    private static final byte PUT = 1;
    private static final byte REMOVE = 2;
    private static final byte REMOVE_ALL = 3;
    private static final byte SEGMENT = 4;
    private static final byte SNAPSHOT = 5;
    private static final byte DELETE = 6;

    private final StoredFormat format;
    private final Spool records;
    private final Map<Member, OpenSegment> open = new LinkedHashMap<>();
    private long openBytes;

    /** Each has a record in its place. Its rows are read only by the committer, since there may be ten million. */
    private final List<Snapshot> snapshots = new ArrayList<>();

    private final Spool snapshotSegments;
    private @Nullable Throwable failure;
    private boolean closed;

    Journal(StoredFormat format, Path directory) {
        this.format = format;
        this.records = new Spool(directory);
        this.snapshotSegments = new Spool(directory);
    }

    void add(Member member, ChangeBatch<Row> batch) {
        long sequence = ++member.sequence;
        guarded(() -> {
            OpenSegment segment = open.get(member);
            if (segment == null) {
                segment = new OpenSegment(member, member.number, sequence);
                open.put(member, segment);
                openBytes += OPEN_OVERHEAD;
            }
            openBytes += segment.add(batch);
            if (openBytes > OPEN_BYTES) {
                endSegments();
            } else if (segment.isFull()) {
                endSegment(member);
            }
        });
    }

    /** Takes the run over. */
    void add(Member member, BatchRun run) {
        Snapshot snapshot =
                new Snapshot(member, member.number, run, member.sequence + 1, member.sequence + run.remaining());
        member.sequence = snapshot.last();
        if (closed) {
            run.close();
            return;
        }
        snapshots.add(snapshot);
        guarded(() -> {
            endSegment(member);
            records.write(SNAPSHOT);
        });
    }

    /** Removes its backlog. */
    void delete(Member member) {
        guarded(() -> {
            endSegment(member);
            begin(DELETE).writeLong(member.number);
        });
    }

    @Override
    public void put(String state, byte[] key, byte[] value) {
        guarded(() -> Bytes.writeBytes(begin(PUT, state, key), value));
    }

    @Override
    public void remove(String state, byte[] key) {
        guarded(() -> begin(REMOVE, state, key));
    }

    @Override
    public void removeAll(String state, byte[] prefix) {
        guarded(() -> begin(REMOVE_ALL, state, prefix));
    }

    /** Snapshots apart. */
    long size() {
        return records.size() + openBytes;
    }

    boolean isEmpty() {
        return size() == 0 && failure == null;
    }

    /**
     * Ends the adding, and reads the snapshots.
     *
     * @return why it is incomplete; null if it can be replayed
     */
    @Nullable
    Throwable prepare(BooleanSupplier abandoned) {
        guarded(this::endSegments);
        DataOutput out = new DataOutputStream(snapshotSegments);
        for (Snapshot snapshot : snapshots) {
            guarded(() -> {
                for (long next = snapshot.first(); next <= snapshot.last(); ) {
                    if (abandoned.getAsBoolean()) {
                        throw new CancellationException();
                    }
                    OpenSegment segment = new OpenSegment(snapshot.member(), snapshot.number(), next);
                    for (; next <= snapshot.last() && !segment.isFull(); next++) {
                        segment.add(snapshot.run().next());
                    }
                    segment.writeTo(out);
                }
            });
        }
        return failure;
    }

    /** @throws UncheckedIOException if the disk fails */
    void replay(Store.Writer writer) {
        try {
            DataInputStream in = new DataInputStream(records.read());
            DataInput rows = new DataInputStream(snapshotSegments.read());
            Iterator<Snapshot> snapshot = snapshots.iterator();
            for (int kind = in.read(); kind >= 0; kind = in.read()) {
                switch (kind) {
                    case PUT -> writer.put(in.readUTF(), Bytes.readBytes(in), Bytes.readBytes(in));
                    case REMOVE -> writer.remove(in.readUTF(), Bytes.readBytes(in));
                    case REMOVE_ALL -> writer.removeAll(in.readUTF(), Bytes.readBytes(in));
                    case SEGMENT -> writer.append(readSegment(in));
                    case SNAPSHOT -> replay(snapshot.next(), rows, writer);
                    case DELETE -> writer.delete(in.readLong());
                    default -> throw new IOException("A spill file has been changed");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What is added later is dropped. */
    @Override
    public void close() {
        closed = true;
        open.clear();
        openBytes = 0;
        snapshots.forEach(snapshot -> snapshot.run().close());
        snapshots.clear();
        try (snapshotSegments) {
            records.close();
        } catch (IOException e) {
            LOG.warn("Could not remove a spill file", e);
        }
    }

    private static void replay(Snapshot snapshot, DataInput rows, Store.Writer writer) throws IOException {
        for (long next = snapshot.first(); next <= snapshot.last(); ) {
            Segment segment = readSegment(rows);
            writer.append(segment);
            next = segment.lastSequence() + 1;
        }
    }

    private static Segment readSegment(DataInput in) throws IOException {
        return new Segment(in.readLong(), in.readLong(), in.readLong(), Bytes.readBytes(in));
    }

    private void endSegment(Member member) throws IOException {
        OpenSegment segment = open.remove(member);
        if (segment != null) {
            openBytes -= OPEN_OVERHEAD + segment.counted;
            segment.writeTo(begin(SEGMENT));
        }
    }

    private void endSegments() throws IOException {
        for (Member member : List.copyOf(open.keySet())) {
            endSegment(member);
        }
    }

    private DataOutput begin(byte kind) throws IOException {
        records.write(kind);
        return new DataOutputStream(records);
    }

    private DataOutput begin(byte kind, String state, byte[] key) throws IOException {
        DataOutput out = begin(kind);
        out.writeUTF(state);
        Bytes.writeBytes(out, key);
        return out;
    }

    private void guarded(Addition addition) {
        try {
            if (!closed && failure == null) {
                addition.run();
            }
        } catch (IOException e) {
            failure = new UncheckedIOException(e);
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    private interface Addition {
        void run() throws IOException;
    }

    private record Snapshot(Member member, long number, BatchRun run, long first, long last) {}

    /** Counts against its member's quota as it grows, unless the backlog with that number has been discarded. */
    private final class OpenSegment {

        private final Member member;
        private final long number;
        private final BatchWriter batches = format.batchWriter();
        private final long first;
        private long next;
        private int counted;

        OpenSegment(Member member, long number, long first) {
            this.number = number;
            this.member = member;
            this.first = first;
            this.next = first;
        }

        /** Returns by how many bytes it has grown. */
        int add(ChangeBatch<Row> batch) {
            batches.add(batch, next++);
            int more = batches.size() - counted;
            counted += more;
            if (member.number == number) {
                member.addBytes(more);
            }
            return more;
        }

        boolean isFull() {
            return counted >= SEGMENT_BYTES;
        }

        void writeTo(DataOutput out) throws IOException {
            out.writeLong(number);
            out.writeLong(first);
            out.writeLong(next - 1);
            Bytes.writeBytes(out, batches.toBytes());
        }
    }
}
