package io.rowcast.spring.autoconfigure;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How changes reach listeners.
 *
 * @param threads Most listeners that run at once. Each subscription uses one thread at a time.
 * @param queueCapacity Changes that may wait for one listener. When its queue is full, capture waits.
 * @param batchSize Most changes in one batch.
 * @param retryDelay Pause after a listener's first failure. It doubles with each further one.
 * @param maxRetryDelay Longest pause between attempts.
 */
@ConfigurationProperties("rowcast.delivery")
public record DeliveryProperties(
        @DefaultValue("16") int threads,
        @DefaultValue("10000") int queueCapacity,
        @DefaultValue("1000") int batchSize,
        @DefaultValue("500ms") Duration retryDelay,
        @DefaultValue("30s") Duration maxRetryDelay) {

    public DeliveryProperties {
        require(threads > 0, "threads must be positive");
        require(queueCapacity > 0, "queue-capacity must be positive");
        require(batchSize > 0, "batch-size must be positive");
        require(retryDelay.toMillis() > 0, "retry-delay must be at least 1ms");
        require(maxRetryDelay.compareTo(retryDelay) >= 0, "max-retry-delay must be at least the retry-delay");
    }

    private static void require(boolean condition, String rule) {
        if (!condition) {
            throw new IllegalArgumentException("rowcast.delivery." + rule);
        }
    }
}
