package io.rowcast.spring.autoconfigure;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * How snapshots and re-reads use the database.
 *
 * @param connections Most snapshots and re-reads that run at once, each on a connection outside the application's pool.
 *     Up to four more connections check new subscriptions and read policies.
 * @param timeout Longest time that one statement of a read takes.
 * @param startTimeout Longest time that a new subscription waits for the database and for a free connection.
 * @param idleTimeout How long an unused connection stays open.
 * @param minInterval Shortest pause between two reads of one result.
 * @param refreshInterval How often a query that uses the clock is run again.
 * @param rulesInterval How often roles, grants and policies are read again, while a subscription depends on them.
 * @param rulesMaxAge How long those subscriptions go on delivering while the rules cannot be read.
 * @param maxRows Most rows in the answer of a REREAD query.
 * @param maxSize Most heap for the answer of a REREAD query.
 * @param maxTotalSize Most heap for the answers of all REREAD queries. By default a quarter of the heap.
 */
@ConfigurationProperties("rowcast.reads")
record ReadProperties(
        @DefaultValue("4") int connections,
        @DefaultValue("30s") Duration timeout,
        @DefaultValue("60s") Duration startTimeout,
        @DefaultValue("5m") Duration idleTimeout,
        @DefaultValue("50ms") Duration minInterval,
        @DefaultValue("1s") Duration refreshInterval,
        @DefaultValue("5s") Duration rulesInterval,
        @DefaultValue("1m") Duration rulesMaxAge,
        @DefaultValue("100000") int maxRows,
        @DefaultValue("64MB") DataSize maxSize,
        @Nullable DataSize maxTotalSize) {

    ReadProperties {
        requirePositive("connections", connections);
        requireInRange("timeout", timeout);
        requireInRange("start-timeout", startTimeout);
        requireInRange("idle-timeout", idleTimeout);
        requireInRange("min-interval", minInterval);
        requireInRange("refresh-interval", refreshInterval);
        requireInRange("rules-interval", rulesInterval);
        requireInRange("rules-max-age", rulesMaxAge);
        if (rulesMaxAge.compareTo(rulesInterval.multipliedBy(2)) < 0) {
            throw new IllegalArgumentException(
                    "rowcast.reads.rules-max-age must be at least twice rules-interval, but they are " + rulesMaxAge
                            + " and " + rulesInterval);
        }
        requirePositive("max-rows", maxRows);
        requirePositive("max-size", maxSize.toBytes());
        if (maxTotalSize != null) {
            requirePositive("max-total-size", maxTotalSize.toBytes());
        }
    }

    private static void requirePositive(String property, long value) {
        if (value <= 0) {
            throw new IllegalArgumentException("rowcast.reads." + property + " must be positive, but is " + value);
        }
    }

    private static void requireInRange(String property, Duration time) {
        if (time.compareTo(Duration.ofMillis(1)) < 0 || time.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException(
                    "rowcast.reads." + property + " must be between 1ms and 1d, but is " + time);
        }
    }
}
