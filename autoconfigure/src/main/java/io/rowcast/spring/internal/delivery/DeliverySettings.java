package io.rowcast.spring.internal.delivery;

import java.time.Duration;

/**
 * The limits of delivery.
 *
 * @param threads how many listeners may run at once
 * @param queueCapacity how many changes may wait for one subscription
 */
public record DeliverySettings(int threads, int queueCapacity, Duration retryDelay, Duration maxRetryDelay) {

    /** The pause after this many failures in a row. */
    Duration pauseAfter(int failures) {
        Duration pause = retryDelay;
        for (int i = 1; i < failures && pause.compareTo(maxRetryDelay) < 0; i++) {
            pause = pause.multipliedBy(2);
        }
        return pause.compareTo(maxRetryDelay) < 0 ? pause : maxRetryDelay;
    }
}
