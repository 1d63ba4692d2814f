package io.rowcast.internal.dialect.common;

import io.rowcast.internal.error.ErrorCode;
import java.time.Duration;

/** Bounds the time that all the fetches of one answer take together. */
public final class ReadTimer {

    private final long start = System.nanoTime();
    private final Duration timeout;

    public ReadTimer(Duration timeout) {
        this.timeout = timeout;
    }

    /** Throws {@code READ_TIMEOUT} once the time is up. */
    public void check() {
        if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) > 0) {
            throw ErrorCode.READ_TIMEOUT.exception(
                    "reading the answer took longer than " + timeout.toMillis() + " ms, which is the limit");
        }
    }
}
