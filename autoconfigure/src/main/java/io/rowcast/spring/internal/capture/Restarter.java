package io.rowcast.spring.internal.capture;

import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Stops capture and starts it again on a thread of its own, until that succeeds or is called off. Thread-safe. */
final class Restarter {

    private static final Log LOG = LogFactory.getLog(Restarter.class);

    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    /** A start that lasts no longer than this does not end the backoff. */
    private static final Duration STEADY = Duration.ofSeconds(30);

    /** How long a restart that no fault has caused counts as in order. */
    private static final Duration IN_ORDER = Duration.ofMinutes(1);

    private final Consumer<Request> stop;
    private final Consumer<Request> start;

    /** Stands for the latest start, until it has asked for a restart or has been stopped. */
    private @Nullable Object entitled;

    private volatile @Nullable Request pending;
    private long pauseMillis;
    private boolean hurried;
    private Deadline steady = Deadline.after(Duration.ZERO);

    /** Each step does nothing for a request that has been called off. A start throws if it is to be repeated. */
    Restarter(Consumer<Request> stop, Consumer<Request> start) {
        this.stop = stop;
        this.start = start;
    }

    /** The way for a new start to ask, with a reason. It works once, and not after a later start or a cancellation. */
    synchronized Consumer<String> forNewStart() {
        Object own = new Object();
        entitled = own;
        hurried = false;
        return reason -> request(own, reason);
    }

    /** The next restart is not the result of a fault, and so begins without the pauses that faults have built up. */
    synchronized void hurry() {
        pauseMillis = 0;
        hurried = true;
    }

    boolean isPending() {
        return pending != null;
    }

    /** Whether a fault has caused the pending restart, or it has failed once, or is taking long. */
    boolean isTroubled() {
        Request request = pending;
        return request != null && request.inOrder.hasPassed();
    }

    /** Does not wait for a step in progress. */
    synchronized void cancel() {
        entitled = null;
        Request request = pending;
        pending = null;
        if (request != null) {
            request.calledOff.countDown();
        }
    }

    private synchronized void request(Object asking, String reason) {
        if (!asking.equals(entitled)) {
            return;
        }
        if (hurried) {
            LOG.info("Capture stops and starts again: " + reason);
        } else {
            LOG.warn("Capture stops and starts again: " + reason);
        }
        Request earlier = pending;
        Request request = new Request(hurried ? IN_ORDER : Duration.ZERO);
        entitled = null;
        pending = request;
        if (earlier != null) {
            earlier.calledOff.countDown();
        } else if (steady.hasPassed()) {
            pauseMillis = 0;
        }
        Thread thread = new Thread(() -> serve(request), "rowcast-restart");
        // While capture is stopped, nothing else keeps an application alive that only listens.
        thread.setDaemon(false);
        thread.start();
    }

    private void serve(Request request) {
        try {
            succeeds(stop, request);
            while (!request.calledOff.await(nextPause(), TimeUnit.MILLISECONDS) && !succeeds(start, request)) {
                LOG.debug("The restart is tried again");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            finish(request);
        }
    }

    private synchronized long nextPause() {
        pauseMillis = Math.min(Math.max(pauseMillis * 2, FIRST_PAUSE_MILLIS), LONGEST_PAUSE_MILLIS);
        return pauseMillis;
    }

    private synchronized void finish(Request request) {
        if (request.equals(pending)) {
            pending = null;
            steady = Deadline.after(STEADY);
        }
    }

    private static boolean succeeds(Consumer<Request> step, Request request) {
        try {
            step.accept(request);
            return true;
        } catch (RuntimeException e) {
            request.inOrder = Deadline.after(Duration.ZERO);
            if (request.isWanted()) {
                LOG.warn("Capture could not start again, and keeps trying: " + e.getMessage());
            }
            LOG.debug("The restart's failure", e);
            return false;
        }
    }

    /** One restart. */
    static final class Request {

        private final CountDownLatch calledOff = new CountDownLatch(1);
        private volatile Deadline inOrder;

        private Request(Duration patience) {
            this.inOrder = Deadline.after(patience);
        }

        boolean isWanted() {
            return calledOff.getCount() > 0;
        }
    }
}
