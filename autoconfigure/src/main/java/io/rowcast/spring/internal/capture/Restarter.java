package io.rowcast.spring.internal.capture;

import java.util.concurrent.CountDownLatch;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import java.util.concurrent.TimeUnit;

/** The thread that stops capture and starts it again, until that succeeds or is called off. It serves once. */
final class Restarter {

    private static final Log LOG = LogFactory.getLog(Restarter.class);

    private static final long FIRST_RETRY_MILLIS = 200;
    private static final long LONGEST_RETRY_MILLIS = 10_000;

    private final CountDownLatch cancelled = new CountDownLatch(1);

    /** The attempt throws if it is to be repeated. */
    void begin(Runnable attempt) {
        Thread thread = new Thread(() -> repeat(attempt), "rowcast-restart");
        // While capture is stopped, nothing else keeps an application alive that only listens.
        thread.setDaemon(false);
        thread.start();
    }

    /** Does not wait for an attempt in progress. */
    void cancel() {
        cancelled.countDown();
    }

    boolean isCancelled() {
        return cancelled.getCount() == 0;
    }

    private void repeat(Runnable attempt) {
        long pause = FIRST_RETRY_MILLIS;
        try {
            while (!succeeds(attempt, pause) && !cancelled.await(pause, TimeUnit.MILLISECONDS)) {
                pause = Math.min(pause * 2, LONGEST_RETRY_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean succeeds(Runnable attempt, long pause) {
        try {
            attempt.run();
            return true;
        } catch (RuntimeException e) {
            if (!isCancelled()) {
                LOG.warn("Capture could not start again, and retries in " + pause + " ms: " + e.getMessage());
            }
            LOG.debug("The failed start", e);
            return false;
        }
    }
}
