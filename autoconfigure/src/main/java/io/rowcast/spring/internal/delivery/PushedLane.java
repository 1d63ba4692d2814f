package io.rowcast.spring.internal.delivery;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Registration;
import io.rowcast.internal.bridge.Backlog;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A lane that calls its recipient. At most one task works on it at a time, and gives its thread back after each batch and
 * while it waits to retry.
 */
public final class PushedLane extends Lane {

    private final Recipient recipient;
    private final Workers workers;
    private final DeliverySettings settings;
    private final FailureReporter failures;
    private boolean working;
    private boolean waitingToRetry;
    private long finished;
    private volatile @Nullable SubscriptionFailure retrying;

    // Only the task that is working on the lane uses these.
    private @Nullable BatchDelivery current;
    private @Nullable Stretch currentOf;
    private int failuresInARow;

    PushedLane(
            Lanes lanes,
            Registration registration,
            Backlog backlog,
            Pushing pushing,
            Recipient recipient,
            long lastSequence,
            Duration throttle) {
        super(lanes, registration, backlog, lastSequence, throttle);
        this.recipient = recipient;

        this.workers = pushing.workers();
        this.settings = pushing.settings();
        this.failures = pushing.failures();
    }

    @Override
    public @Nullable SubscriptionFailure failure() {
        SubscriptionFailure failure = super.failure();
        return failure == null ? retrying : failure;
    }

    @Override
    void changed() {
        // Outside the monitor, on which the worker that wakes would at once have to spin.
        if (beginsWork()) {
            workers.run(this::work);
        }
    }

    private synchronized boolean beginsWork() {
        if (isClosed()) {
            notifyAll();
            return false;
        }
        boolean wasResting = !working;
        working = true;
        return wasResting;
    }

    /** Waits until this many entries have been handled, or the lane is closed. Says whether that came in time. */
    boolean awaitFinished(long count, Deadline deadline) throws InterruptedException {
        return await(() -> finished >= count, deadline);
    }

    /** Waits until nothing is left, or its listener is failing. */
    void drain(Deadline deadline) throws InterruptedException {
        await(() -> waitingToRetry || !hasWork() || isHeld(), deadline);
    }

    synchronized boolean hasWork() {
        return finished < added();
    }

    private boolean await(BooleanSupplier condition, Deadline deadline) throws InterruptedException {
        if (backlog() instanceof ThrottledBacklog throttled) {
            throttled.release();
            changed();
        }
        return deadline.await(this, () -> isClosed() || condition.getAsBoolean());
    }

    private void work() {
        if (restsWhileHeld()) {
            return;
        }
        Stretch from = stretch;
        if (!from.equals(currentOf)) {
            dropCurrent();
            currentOf = from;
        }
        BatchDelivery delivery = current;
        if (delivery == null) {
            Backlog.Entry entry;
            try {
                entry = take(from);
            } catch (RuntimeException | Error e) {
                lanes.breakDown(this, e);
                return;
            }
            ChangeBatch<Row> batch = entry == null ? null : entry.batch();
            if (batch == null) {
                SubscriptionFailure failure = entry == null ? null : entry.failure();
                if (failure != null) {
                    failures.report(failure);
                }
                finish();
                return;
            }
            delivery = new BatchDelivery(recipient, batch, failures, settings.telemetry());
            current = delivery;
        }
        if (deliver(delivery)) {
            current = null;
            finish();
        }
    }

    private synchronized boolean restsWhileHeld() {
        working = !isHeld();
        if (!working) {
            notifyAll();
        }
        return !working;
    }

    /** A batch that is being tried again belongs to the backlog that has been discarded. */
    private synchronized void dropCurrent() {
        current = null;
        retrying = null;
        waitingToRetry = false;
        failuresInARow = 0;
    }

    private boolean deliver(BatchDelivery delivery) {
        if (retrying != null) {
            synchronized (this) {
                waitingToRetry = false;
            }
        }
        try {
            boolean done = false;
            while (!done && !isClosed()) {
                done = delivery.step(this::isClosed);
                failuresInARow = 0;
                retrying = null;
            }
            return done;
        } catch (Throwable thrown) {
            retryLater(delivery, thrown);
            return false;
        }
    }

    private void finish() {
        // Before the entry counts as finished, so that whoever waits for that also sees the reads that a reset wants.
        if (isSuspended() && isDrained()) {
            lanes.resume(this);
        }
        if (goesOnAfterEntry()) {
            workers.run(this::work);
        }
    }

    private synchronized boolean goesOnAfterEntry() {
        if (isClosed()) {
            return false;
        }
        finished = polled();
        notifyAll();
        boolean rests = backlog() instanceof ThrottledBacklog throttled && throttled.isResting();
        working = !rests && (hasWork() || isSuspended());
        return working;
    }

    private void retryLater(BatchDelivery delivery, Throwable thrown) {
        if (isClosed()) {
            return;
        }
        Duration pause = settings.pauseAfter(++failuresInARow);
        SubscriptionFailure failure = FailureReporter.retry(id(), delivery.position(), thrown, failuresInARow, pause);
        retrying = failure;
        failures.report(failure, thrown);
        synchronized (this) {
            waitingToRetry = true;
            notifyAll();
        }
        workers.runAfter(pause, this::work);
    }

    /** What all declared lanes share, or all others. */
    record Pushing(Workers workers, DeliverySettings settings, FailureReporter failures) {}
}
