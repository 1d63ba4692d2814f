package io.rowcast.benchmarks.match;

/** An engine takes too long to add its subscriptions. It is reported, and the run goes on. */
final class SlowSetUpException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    SlowSetUpException(String message) {
        super(message);
    }
}
