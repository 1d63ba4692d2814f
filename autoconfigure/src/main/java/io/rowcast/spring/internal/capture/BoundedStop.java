package io.rowcast.spring.internal.capture;

import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Keeps a stop from holding up the application's shutdown, whichever of its steps hangs. Thread-safe. */
final class BoundedStop {

    private static final Log LOG = LogFactory.getLog(BoundedStop.class);

    /** A very short timeout is meant for listeners, and not for closing files and connections. */
    private static final Duration LEAST = Duration.ofSeconds(5);

    private volatile @Nullable Thread latest;

    /** Returns once the stop has ended or the time is up. It then goes on, on a daemon thread. */
    void run(Runnable stop, Duration timeout) {
        long millis = Math.max(timeout.toMillis(), LEAST.toMillis());
        Thread thread = new Thread(stop, "rowcast-shutdown");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((same, thrown) -> LOG.warn("Capture did not stop in order", thrown));
        thread.start();
        latest = thread;
        Deadline.after(Duration.ofMillis(millis)).join(thread);
        if (thread.isAlive()) {
            LOG.warn("Capture has not stopped within rowcast.shutdown-timeout, and the shutdown goes on without it."
                    + " Nothing is lost, but the last changes may be delivered again.");
        }
    }

    boolean isUnderWay() {
        Thread thread = latest;
        return thread != null && thread.isAlive();
    }

    /** A stop that was left behind must not meet the next start. */
    void awaitEnd() {
        Thread thread = latest;
        try {
            if (thread != null) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Rowcast's start was interrupted", e);
        }
    }
}
