package io.rowcast.spring.internal.delivery;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * One subscription's queue. At most one task of the pool works on it at a time, and gives its thread back after each
 * batch and while it waits to retry. Thread-safe.
 */
final class Lane {

    private final String subscription;
    private final DeliverySettings settings;
    private final ScheduledExecutorService pool;
    private final FailureReporter failures;
    private final Deque<Entry> queue = new ArrayDeque<>();
    private long queuedChanges;
    private boolean closed;
    private boolean waitingToRetry;
    private volatile boolean abandoned;
    // Only the task that is working on the lane uses this.
    private int failuresInARow;

    Lane(String subscription, DeliverySettings settings, ScheduledExecutorService pool, FailureReporter failures) {
        this.subscription = subscription;
        this.settings = settings;
        this.pool = pool;
        this.failures = failures;
    }

    /**
     * Waits for room, then queues the work and holds its transaction until it is done.
     *
     * @throws CancellationException if the lane is closed
     */
    synchronized void put(Work work, int changes, String position, ReleaseOrder.Ticket ticket)
            throws InterruptedException {
        while (!closed && queuedChanges >= settings.queueCapacity()) {
            wait();
        }
        if (closed) {
            throw new CancellationException("Delivery has stopped");
        }
        ticket.hold();
        queuedChanges += changes;
        queue.add(new Entry(work, changes, position, ticket));
        if (queue.size() == 1) {
            schedule(Duration.ZERO);
        }
    }

    /** Takes no more work. */
    synchronized void close() {
        closed = true;
        notifyAll();
    }

    /** Waits until the queue is empty, its listener is failing, or {@link System#nanoTime} reaches the deadline. */
    synchronized void drain(long deadline) throws InterruptedException {
        while (!queue.isEmpty() && !waitingToRetry && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    /** Calls the listener no more, and says whether that leaves work undone. */
    synchronized boolean abandon() {
        abandoned = true;
        return !queue.isEmpty();
    }

    private void work() {
        Entry entry = head();
        try {
            while (!abandoned) {
                boolean finished = entry.work().step();
                failuresInARow = 0;
                if (finished) {
                    break;
                }
            }
        } catch (Throwable thrown) {
            retryLater(entry, thrown);
            return;
        }
        finish(entry);
    }

    private synchronized Entry head() {
        waitingToRetry = false;
        return queue.element();
    }

    private synchronized void finish(Entry entry) {
        if (abandoned) {
            return;
        }
        queue.remove();
        queuedChanges -= entry.changes();
        notifyAll();
        if (!queue.isEmpty()) {
            schedule(Duration.ZERO);
        }
        entry.ticket().done();
    }

    private void retryLater(Entry entry, Throwable thrown) {
        if (abandoned) {
            return;
        }
        Duration pause = settings.pauseAfter(++failuresInARow);
        failures.reportRetry(subscription, entry.position(), thrown, failuresInARow, pause);
        synchronized (this) {
            waitingToRetry = true;
            notifyAll();
            schedule(pause);
        }
    }

    // The task catches all that a listener throws, so its future has nothing to tell.
    @SuppressWarnings("FutureReturnValueIgnored")
    private void schedule(Duration pause) {
        if (!abandoned) {
            pool.schedule(this::work, pause.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    /** Something to deliver, in steps. A step that throws is tried again. */
    @FunctionalInterface
    interface Work {

        /** Does the next step, and says whether it was the last. */
        boolean step() throws Throwable;
    }

    private record Entry(Work work, int changes, String position, ReleaseOrder.Ticket ticket) {}
}
