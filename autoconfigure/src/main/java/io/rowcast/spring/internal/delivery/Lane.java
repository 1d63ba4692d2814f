package io.rowcast.spring.internal.delivery;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Query;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.internal.bridge.Backlog;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One subscription's way from the engine to its consumer, from one start to one stop. Thread-safe. */
public abstract sealed class Lane permits PushedLane, PulledLane {

    final Lanes lanes;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final Duration throttle;
    private volatile BooleanSupplier cleared = () -> true;
    private volatile @Nullable SubscriptionFailure doubt;
    private volatile @Nullable Served served;

    /** Null in the moment after it has been made. */
    volatile @Nullable Admitted admitted;

    // These are written in the engine's turn.
    volatile Registration registration;
    volatile Stretch stretch;
    volatile Start start = new Start();
    volatile @Nullable SubscriptionFailure inexact;
    volatile @Nullable SubscriptionFailure suspension;
    volatile @Nullable SubscriptionFailure fatal;

    private volatile boolean closed;
    private volatile boolean startedOver;
    // Only whoever takes from the backlog writes this.
    private volatile long sequence;

    Lane(Lanes lanes, Registration registration, Backlog backlog, long lastSequence, Duration throttle) {
        this.lanes = lanes;
        this.registration = registration;
        this.throttle = throttle;
        this.stretch = new Stretch(throttled(backlog), 0);
        this.sequence = lastSequence;
    }

    public final Registration registration() {
        return registration;
    }

    /** Notes what it follows, for an operator. */
    public final void serve(Query query, String index) {
        served = new Served(query, index);
    }

    /** Null in the moment after it has been made. */
    public final @Nullable Served served() {
        return served;
    }

    /** Notes what the next start must know to let it go on. */
    public final void admitAs(Request request, long rules) {
        admitted = new Admitted(request, rules);
    }

    /** For a lane that the last stop has left: shows why it cannot go on, and tells a consumer that pulls. */
    public final void refuse(SubscriptionFailure failure) {
        if (this instanceof PulledLane pulled) {
            pulled.putFirst(failure);
        }
        fatal = failure;
        close();
    }

    public final Start start() {
        return start;
    }

    /** The gravest of what keeps it from being exact. */
    public @Nullable SubscriptionFailure failure() {
        SubscriptionFailure failure = fatal;
        failure = failure == null ? doubt : failure;
        failure = failure == null ? suspension : failure;
        return failure == null ? inexact : failure;
    }

    public final boolean isSuspended() {
        return suspension != null;
    }

    /** Whether it has ever been started again under other rules. */
    public final boolean hasStartedOver() {
        return startedOver;
    }

    /** From now on nothing leaves its backlog while this is false. */
    public final void holdUnless(BooleanSupplier isCleared) {
        cleared = isCleared;
    }

    /** Tells its consumer why it is held, unless that has been done. */
    public final void explainHold(SubscriptionFailure reason) {
        if (doubt == null) {
            doubt = reason;
            lanes.announce(this, reason);
        }
    }

    /** Call when it may no longer be held. */
    public final void release() {
        doubt = null;
        changed();
    }

    /** Adds what is run once it has ended, in the engine's turn. It is told whether its access was denied. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public final void whenEnded(Consumer<Boolean> action) {
        ended.thenAccept(action);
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

    final void discard(boolean isDenied) {
        closed = true;
        backlog().close();
        ended.complete(isDenied);
        changed();
    }

    final Backlog backlog() {
        return stretch.backlog();
    }

    /** Discards what waits, which then counts as polled. */
    final void startOver(Backlog empty) {
        startedOver = true;
        Stretch old = stretch;
        stretch = new Stretch(throttled(empty), old.before() + old.backlog().added());
        old.backlog().close();
    }

    /** How many batches and failures wait for its consumer. */
    public final long waiting() {
        Backlog backlog = backlog();
        return Math.max(0, backlog.added() - backlog.polled());
    }

    final long added() {
        Stretch now = stretch;
        return now.before() + now.backlog().added();
    }

    final long polled() {
        Stretch now = stretch;
        return now.before() + now.backlog().polled();
    }

    final boolean isHeld() {
        return !cleared.getAsBoolean();
    }

    /** Numbers the batches itself: the engine counts those that a suspension drops, and starts again with Rowcast. */
    final Backlog.@Nullable Entry take(Stretch from) {
        Backlog.Entry entry = from.backlog().poll();
        ChangeBatch<Row> batch = entry == null ? null : entry.batch();
        if (batch == null) {
            return entry;
        }
        long next = sequence + 1;
        sequence = next;
        return batch.sequence() == next ? entry : new Backlog.Entry(MappedBatch.of(batch, next, batch.changes()), null);
    }

    public final boolean isDrained() {
        Backlog backlog = backlog();
        return backlog.polled() == backlog.added();
    }

    private Backlog throttled(Backlog backlog) {
        return throttle.isZero() ? backlog : lanes.throttled(backlog, throttle, this::changed);
    }

    /** It has a new entry, or is suspended or over. This may be the engine's turn. */
    abstract void changed();

    /** A request, and the digest of its caller's rules. */
    record Admitted(Request request, long rules) {}

    /** A query, and how the index finds it. */
    public record Served(Query query, String index) {}

    /**
     * The backlog under one set of rules. It is closed before the lane is cleared under the next.
     *
     * @param before how many entries the earlier ones have had
     */
    record Stretch(Backlog backlog, long before) {}
}
