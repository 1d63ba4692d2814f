package io.rowcast.spring.autoconfigure;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * How changes reach listeners.
 *
 * @param threads Most listeners that run at once, not counting calls that have taken over 250 ms. Declared subscriptions
 *     have this many, and so have those made at run time. Each subscription uses one thread at a time.
 * @param maxThreads Most listeners that run at once, slow calls included.
 * @param batchSize Most changes in one batch.
 * @param retryDelay Pause after a listener's first failure. It doubles with each further one.
 * @param maxRetryDelay Longest pause between attempts.
 * @param maxAttempts How often a durable subscription's listener is called with a change before that is parked, or with
 *     a batch before the subscription pauses.
 * @param backlogSize How much may wait for one subscription, its snapshot apart. Past that, a session-bound one is
 *     suspended. It is also how much may wait for the store, before capture waits too.
 * @param quota How much the store keeps for one durable subscription. Past that, it stops collecting.
 * @param backlogHeap Heap for all backlogs and snapshots together. The rest goes to disk.
 * @param backlogDisk Disk space for all backlogs and snapshots together.
 * @param spillDirectory Existing directory for backlogs, snapshots and large transactions. By default the JVM's temporary
 *     directory.
 */
@ConfigurationProperties("rowcast.delivery")
record DeliveryProperties(
        @DefaultValue("16") int threads,
        @DefaultValue("256") int maxThreads,
        @DefaultValue("1000") int batchSize,
        @DefaultValue("500ms") Duration retryDelay,
        @DefaultValue("30s") Duration maxRetryDelay,
        @DefaultValue("6") int maxAttempts,
        @DefaultValue("64MB") DataSize backlogSize,
        @DefaultValue("1GB") DataSize quota,
        @DefaultValue("32MB") DataSize backlogHeap,
        @DefaultValue("16GB") DataSize backlogDisk,
        @Nullable Path spillDirectory) {

    DeliveryProperties {
        require(threads > 0, "threads must be positive");
        require(maxThreads >= threads, "max-threads must be at least the threads");
        require(batchSize > 0, "batch-size must be positive");
        require(retryDelay.toMillis() > 0, "retry-delay must be at least 1ms");
        require(maxRetryDelay.compareTo(retryDelay) >= 0, "max-retry-delay must be at least the retry-delay");
        require(maxAttempts > 0, "max-attempts must be positive");
        require(backlogSize.toBytes() > 0, "backlog-size must be positive");
        require(quota.toBytes() > 0, "quota must be positive");
        require(backlogHeap.toBytes() > 0, "backlog-heap must be positive");
        require(backlogDisk.toBytes() > 0, "backlog-disk must be positive");
        require(
                spillDirectory == null || (Files.isDirectory(spillDirectory) && Files.isWritable(spillDirectory)),
                "spill-directory must be a directory that can be written, but is " + spillDirectory);
    }

    private static void require(boolean condition, String rule) {
        if (!condition) {
            throw new IllegalArgumentException("rowcast.delivery." + rule);
        }
    }
}
