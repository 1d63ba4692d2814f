package io.rowcast.spring.internal.delivery;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.BatchRun;
import io.rowcast.internal.bridge.Backlog;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives the net effect of all that waits in a backlog, and then rests. One thread polls at a time. */
final class ThrottledBacklog implements Backlog {

    private final Backlog entries;
    private final int batchSize;
    private final Consumer<Runnable> afterInterval;

    /** This many entries may be polled by now. */
    private final AtomicLong released = new AtomicLong();

    private volatile boolean resting;
    private volatile boolean amidTransaction;
    private volatile boolean closed;

    /** Taken from the backlog, but no part of the last batch. */
    private volatile @Nullable Entry next;

    /** @param afterInterval runs a task once the interval has passed, and then has the consumer poll */
    ThrottledBacklog(Backlog entries, int batchSize, Consumer<Runnable> afterInterval) {
        this.entries = entries;
        this.batchSize = batchSize;
        this.afterInterval = afterInterval;
    }

    /** Whether a poll would give nothing until the interval has passed. */
    boolean isResting() {
        return resting && !isReleasing();
    }

    /** Lets out what it has now, without waiting for the interval. */
    void release() {
        released.accumulateAndGet(entries.added(), Math::max);
    }

    @Override
    public @Nullable Entry poll() {
        if (!resting && polled() < added()) {
            release();
            resting = true;
            afterInterval.accept(() -> resting = false);
        }
        NetEffect net = new NetEffect();
        boolean owesEnd = amidTransaction;
        ChangeBatch<Row> last = null;
        for (Entry entry = take(); entry != null; entry = take()) {
            ChangeBatch<Row> batch = entry.batch();
            boolean nets = batch != null && NetEffect.takes(batch) && net.sizeWith(batch) <= batchSize;
            if (!nets && last != null && (owesEnd || !net.changes().isEmpty())) {
                next = entry;
                break;
            }
            amidTransaction = batch == null ? amidTransaction : !batch.complete();
            if (batch == null || !nets) {
                return entry;
            }
            net.add(batch);
            last = batch;
        }
        return last == null || (!owesEnd && net.changes().isEmpty())
                ? null
                : new Entry(MappedBatch.of(last, last.sequence(), net.changes()), null);
    }

    @Override
    public void add(ChangeBatch<Row> batch) {
        entries.add(batch);
    }

    @Override
    public void add(BatchRun run) {
        entries.add(run);
    }

    /** It may be the last entry that a consumer gets, so it does not wait. */
    @Override
    public void add(SubscriptionFailure failure) {
        entries.add(failure);
        release();
    }

    @Override
    public long added() {
        return entries.added();
    }

    @Override
    public long polled() {
        return entries.polled() - (next == null ? 0 : 1);
    }

    @Override
    public boolean isFull() {
        return entries.isFull();
    }

    @Override
    public void close() {
        closed = true;
        entries.close();
    }

    private boolean isReleasing() {
        return amidTransaction || polled() < released.get();
    }

    private @Nullable Entry take() {
        if (closed || !isReleasing()) {
            return null;
        }
        Entry entry = next;
        next = null;
        return entry == null ? entries.poll() : entry;
    }
}
