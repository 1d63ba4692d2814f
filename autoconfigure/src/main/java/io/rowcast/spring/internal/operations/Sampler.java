package io.rowcast.spring.internal.operations;

import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Takes a measurement that may hang, on a thread of its own: one at a time, and only when asked. Thread-safe. */
final class Sampler<T> {

    private static final Log LOG = LogFactory.getLog(Sampler.class);

    private final Duration interval;
    private final Callable<T> measurement;
    private final ThreadPoolExecutor thread;

    private Future<?> running = CompletableFuture.completedFuture(true);
    private Deadline due = Deadline.after(Duration.ZERO);
    private @Nullable T last;

    /** When the first attempt since the last answer began, by {@link System#nanoTime}. */
    private @Nullable Long askedAt;

    Sampler(String job, Duration interval, Threads threads, Callable<T> measurement) {
        this.interval = interval;
        this.measurement = measurement;
        this.thread = threads.pool(job, 1, 1);
    }

    /** Begins a measurement, unless one is under way or recent. Gives what is worth a short wait. */
    synchronized Future<?> refresh() {
        if (!running.isDone() || !due.hasPassed() || thread.isShutdown()) {
            return CompletableFuture.completedFuture(true);
        }
        due = Deadline.after(interval);
        if (askedAt == null) {
            askedAt = System.nanoTime();
        }
        running = thread.submit(this::measure);
        return running;
    }

    /** Null before the first answer, and after a failure. */
    synchronized @Nullable T last() {
        return last;
    }

    /** For how long attempts have failed or hung; null if the last one has been answered. */
    synchronized @Nullable Duration unanswered() {
        return askedAt == null ? null : Duration.ofNanos(System.nanoTime() - askedAt);
    }

    synchronized void close() {
        thread.shutdownNow();
    }

    private void measure() {
        try {
            T value = measurement.call();
            synchronized (this) {
                last = value;
                askedAt = null;
            }
        } catch (Exception e) {
            // Capture reports an outage itself.
            LOG.debug("A measurement for health and metrics has failed", FailureReporter.loggable(e));
            synchronized (this) {
                last = null;
            }
        }
    }
}
