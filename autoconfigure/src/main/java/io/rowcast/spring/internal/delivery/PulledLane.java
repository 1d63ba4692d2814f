package io.rowcast.spring.internal.delivery;

import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Registration;
import io.rowcast.internal.bridge.Backlog;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A lane whose consumer takes entries when it is ready for them. */
public final class PulledLane extends Lane {

    // Not the lane's monitor, and never taken in the engine's turn, because it is held while the disk is read.
    private final Object polling = new Object();
    private final AtomicReference<@Nullable SubscriptionFailure> notice = new AtomicReference<>();
    private volatile Runnable signal = () -> {};

    PulledLane(Lanes lanes, Registration registration, Backlog backlog, long lastSequence, Duration throttle) {
        super(lanes, registration, backlog, lastSequence, throttle);
    }

    public Backlog.@Nullable Entry poll() {
        SubscriptionFailure urgent = notice.getAndSet(null);
        if (urgent != null || isHeld()) {
            return urgent == null ? null : new Backlog.Entry(null, urgent);
        }
        Backlog.Entry entry;
        try {
            synchronized (polling) {
                entry = take(stretch);
            }
        } catch (UncheckedIOException e) {
            lanes.later(() -> lanes.breakDown(this, e));
            return null;
        }
        if (isSuspended() && isDrained()) {
            lanes.later(() -> lanes.resume(this));
        }
        return entry;
    }

    /** Whether its consumer has taken all that it had. */
    public boolean isEmpty() {
        synchronized (polling) {
            return isDrained();
        }
    }

    public boolean hasEnded() {
        return isClosed() || fatal != null;
    }

    public void onChange(Runnable newSignal) {
        signal = newSignal;
    }

    /** Makes it the next entry, ahead of the backlog. */
    void putFirst(SubscriptionFailure failure) {
        notice.set(failure);
    }

    @Override
    void changed() {
        signal.run();
    }
}
