package io.rowcast.spring.internal.delivery;

import java.time.Duration;

/**
 * The limits of delivery, and who hears of it.
 *
 * @param threads how many listeners may run at once, slow calls apart
 * @param maxThreads how many in all
 * @param backlogBytes how much may wait for one subscription
 * @param maxAttempts how often a durable subscription's listener is called before it parks or pauses
 */
public record DeliverySettings(
        int threads,
        int maxThreads,
        long backlogBytes,
        int batchSize,
        Duration retryDelay,
        Duration maxRetryDelay,
        int maxAttempts,
        Telemetry telemetry) {

    /** The pause after this many failures in a row. */
    public Duration pauseAfter(int failures) {
        return doubled(retryDelay, failures - 1, maxRetryDelay);
    }

    public static Duration doubled(Duration first, int times, Duration longest) {
        Duration pause = first;
        for (int i = 0; i < times && pause.compareTo(longest) < 0; i++) {
            pause = pause.multipliedBy(2);
        }
        return pause.compareTo(longest) < 0 ? pause : longest;
    }
}
