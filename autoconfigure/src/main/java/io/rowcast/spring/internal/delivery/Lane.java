package io.rowcast.spring.internal.delivery;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Backlog;
import io.rowcast.engine.Registration;
import org.jspecify.annotations.Nullable;

/** One subscription's way from the engine to its consumer, from one start to one stop. Thread-safe. */
public abstract sealed class Lane permits PushedLane, PulledLane {

    final Lanes lanes;
    final Backlog backlog;
    private final Registration registration;

    // These are written in the engine's turn.
    volatile Start start = new Start();
    volatile @Nullable SubscriptionFailure inexact;
    volatile @Nullable SubscriptionFailure suspension;
    volatile @Nullable SubscriptionFailure fatal;

    private volatile boolean closed;
    // Only whoever takes from the backlog writes this.
    private volatile long sequence;

    Lane(Lanes lanes, Registration registration, Backlog backlog, long lastSequence) {
        this.lanes = lanes;
        this.registration = registration;
        this.backlog = backlog;
        this.sequence = lastSequence;
    }

    public final Registration registration() {
        return registration;
    }

    public final Start start() {
        return start;
    }

    /** The gravest of what keeps it from being exact. */
    public @Nullable SubscriptionFailure failure() {
        SubscriptionFailure failure = fatal;
        failure = failure == null ? suspension : failure;
        return failure == null ? inexact : failure;
    }

    public final boolean isSuspended() {
        return suspension != null;
    }

    /** Ends the subscription, and discards what waits. */
    public final void close() {
        // At once, since the engine may be busy with a large commit.
        closed = true;
        lanes.remove(this);
    }

    final String id() {
        return registration.id();
    }

    final boolean isClosed() {
        return closed;
    }

    /** The number of the last batch that has left the backlog. */
    public final long lastSequence() {
        return sequence;
    }

    final void discard() {
        closed = true;

        backlog.close();
        changed();
    }

    /** Numbers the batches itself: the engine counts those that a suspension drops, and starts again with Rowcast. */
    final Backlog.@Nullable Entry take() {
        Backlog.Entry entry = backlog.poll();
        ChangeBatch<Row> batch = entry == null ? null : entry.batch();
        if (batch == null) {
            return entry;
        }
        long next = sequence + 1;
        sequence = next;
        return batch.sequence() == next ? entry : new Backlog.Entry(MappedBatch.of(batch, next, batch.changes()), null);
    }

    final boolean isDrained() {
        return backlog.polled() == backlog.added();
    }

    /** It has a new entry, or is suspended or over. This may be the engine's turn. */
    abstract void changed();
}
