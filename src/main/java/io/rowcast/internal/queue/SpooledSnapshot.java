package io.rowcast.internal.queue;

import io.rowcast.Change;
import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectCodec;
import io.rowcast.internal.stage.HeapEstimate;
import io.rowcast.internal.stage.Net;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A RESET and a result's rows, cut into batches. One thread writes it. Then any number of subscribers read it, each at its
 * own pace, and it is discarded when the writer and all of them have closed it.
 */
public final class SpooledSnapshot implements AutoCloseable {
    /** Wide rows make smaller batches, so that a batch as text is no huge object to the collector. */
    private static final long BATCH_BYTES = 512 << 10;

    private final QueueSpace space;
    private final ResultShape shape;
    private final int batchSize;
    private final List<Net> onHeap = new ArrayList<>();
    private final List<Effect> pending = new ArrayList<>();
    private @Nullable SpillFile<Net> file;
    private long pendingBytes;
    private long heapBytes;
    private int batches;
    private boolean resetIsAlone;
    private int users = 1;

    public SpooledSnapshot(QueueSpace space, ResultShape shape, int batchSize) {
        this.space = space;
        this.shape = shape;
        this.batchSize = batchSize;
        pending.add(Effect.reset(shape));
    }

    /**
     * Takes the next row.
     *
     * @throws RowcastException if the queues' disk space is used up
     */
    public void add(@Nullable Object[] row) {
        if (pending.size() == batchSize || pendingBytes > BATCH_BYTES) {
            store();
            if (file != null && space.disk().isExceeded()) {
                throw ErrorCode.LIMIT_EXCEEDED.exception("snapshots and backlogs take more than "
                        + space.disk().limit() + " bytes of disk space, which is the limit");
            }
        }
        pending.add(Objects.requireNonNull(Effect.between(shape, null, row)));
        pendingBytes += HeapEstimate.ofRow(row);
    }

    /** Call once, after the last row. */
    public void finish() {
        store();
    }

    /** The batches that have changes of these kinds, with only those. */
    public synchronized Reader open(int kinds) {
        users++;
        return new Reader(kinds);
    }

    @Override
    public synchronized void close() {
        if (--users == 0) {
            space.heap().giveBack(heapBytes);
            onHeap.clear();
            if (file != null) {
                file.close();
            }
        }
    }

    private void store() {
        Net net = Net.of(shape, pending);
        resetIsAlone |= batches == 0 && net.size() == 1;
        if (file == null && space.tryHeap(heapBytes, pendingBytes)) {
            heapBytes += pendingBytes;
            onHeap.add(net);
        } else {
            if (file == null) {
                file = new SpillFile<>(space, new NetCodec(shape));
            }
            file.append(net);
        }
        batches++;
        pending.clear();
        pendingBytes = 0;
    }

    /** One subscriber's place. */
    public final class Reader implements AutoCloseable {
        private final int kinds;
        private final SpillFile<Net>.@Nullable Cursor cursor = file == null ? null : file.cursor();
        private int next;
        private int remaining;
        private boolean closed;

        private Reader(int kinds) {
            this.kinds = kinds;
            boolean reset = (kinds & Effect.bit(Change.Kind.RESET)) != 0;
            if ((kinds & Effect.bit(Change.Kind.INSERTED)) == 0) {
                remaining = reset ? 1 : 0;
            } else {
                remaining = resetIsAlone && !reset ? batches - 1 : batches;
            }
        }

        public int remaining() {
            return remaining;
        }

        public Net next() {
            if (remaining == 0) {
                throw new NoSuchElementException();
            }
            Net wanted;
            do {
                wanted = (next < onHeap.size()
                                ? onHeap.get(next)
                                : Objects.requireNonNull(cursor).next())
                        .only(kinds);
                next++;
            } while (wanted.size() == 0);
            remaining--;
            return wanted;
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                remaining = 0;
                SpooledSnapshot.this.close();
            }
        }
    }

    private record NetCodec(ResultShape shape) implements Codec<Net> {
        @Override
        public long weigh(Net net) {
            return HeapEstimate.of(net);
        }

        @Override
        public void write(DataOutput out, Net net) throws IOException {
            EffectCodec.writeNet(out, net);
        }

        @Override
        public Net read(DataInput in) throws IOException {
            return EffectCodec.readNet(in, shape);
        }
    }
}
