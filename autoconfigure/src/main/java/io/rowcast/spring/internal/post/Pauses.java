package io.rowcast.spring.internal.post;

import java.time.Duration;

/** Notices that this process has stood still, from the time between two looks. Thread-safe. */
final class Pauses {

    private long lastLook = System.nanoTime();
    private long count;

    /** How many have lasted this long by now. Whichever thread is the first to wake finds the latest. */
    synchronized long look(Duration least) {
        long now = System.nanoTime();
        count += now - lastLook >= least.toNanos() ? 1 : 0;
        lastLook = now;
        return count;
    }
}
