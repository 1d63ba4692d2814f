package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.bridge.Backlog;
import io.rowcast.internal.queue.Codec;
import io.rowcast.internal.queue.QueueSpace;
import io.rowcast.internal.queue.SpillQueue;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.stage.BatchCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A backlog in a {@link SpillQueue}. Runs stay beside it, each with the number of the entry at which it begins. */
final class SpillingBacklog implements Backlog {
    private final long maxBytes;
    private final SpillQueue<Entry> entries;
    private final Deque<PlacedRun> runs = new ArrayDeque<>(1);
    private long added;
    private long polled;
    private boolean closed;

    SpillingBacklog(QueueSpace space, long maxBytes) {
        this.maxBytes = maxBytes;
        this.entries = new SpillQueue<>(space, new EntryCodec(new BatchCodec()));
    }

    @Override
    public void add(ChangeBatch<Row> batch) {
        add(new Entry(batch, null));
    }

    @Override
    public void add(SubscriptionFailure failure) {
        add(new Entry(null, failure));
    }

    @Override
    public synchronized void add(BatchRun run) {
        if (closed || !run.hasNext()) {
            run.close();
        } else {
            runs.add(new PlacedRun(added, run));
            added += run.remaining();
        }
    }

    @Override
    public synchronized @Nullable Entry poll() {
        PlacedRun first = runs.peek();
        Entry entry;
        if (first != null && first.start <= polled) {
            entry = new Entry(first.run.next(), null);
            if (!first.run.hasNext()) {
                runs.remove().run.close();
            }
        } else {
            entry = entries.poll();
        }
        polled += entry == null ? 0 : 1;
        return entry;
    }

    @Override
    public synchronized long added() {
        return added;
    }

    @Override
    public synchronized long polled() {
        return polled;
    }

    /** A third snapshot counts as too many, since each may be of any size. */
    @Override
    public synchronized boolean isFull() {
        return entries.bytes() >= maxBytes || entries.isOutOfSpace() || runs.size() > 2;
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!runs.isEmpty()) {
            runs.remove().run.close();
        }
        entries.close();
    }

    private synchronized void add(Entry entry) {
        if (!closed) {
            entries.add(entry);
            added++;
        }
    }

    private record PlacedRun(long start, BatchRun run) {}

    private record EntryCodec(BatchCodec batches) implements Codec<Entry> {
        private static final long FAILURE_BYTES = 1024;

        @Override
        public long weigh(Entry entry) {
            return entry.batch() == null ? FAILURE_BYTES : BatchCodec.weigh(entry.batch());
        }

        @Override
        public void write(DataOutput out, Entry entry) throws IOException {
            SubscriptionFailure failure = entry.failure();
            out.writeBoolean(failure == null);
            if (failure == null) {
                batches.write(out, Objects.requireNonNull(entry.batch()));
                return;
            }
            for (String text : List.of(failure.subscription(), failure.code(), failure.message(), failure.position())) {
                CellCodec.writeText(out, text);
            }
        }

        @Override
        public Entry read(DataInput in) throws IOException {
            if (in.readBoolean()) {
                return new Entry(batches.read(in), null);
            }
            return new Entry(
                    null,
                    new SubscriptionFailure(
                            CellCodec.readText(in),
                            CellCodec.readText(in),
                            CellCodec.readText(in),
                            CellCodec.readText(in)));
        }
    }
}
