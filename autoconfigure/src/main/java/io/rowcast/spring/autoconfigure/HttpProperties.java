package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.http.DurableSettings;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * Subscriptions over HTTP. The limits and timeouts also hold for the streams that controllers return.
 *
 * @param enabled Whether the routes under /rowcast are served.
 * @param allowAnonymous Whether those routes serve a request that has no principal.
 * @param allowSql Whether a client may send SQL of its own, and so read all that its caller may of the watched tables.
 * @param queries SQL by name, with :name placeholders for a client's parameters. In place of the SQL, a name may have
 *     the keys sql, retention and close-after.
 * @param maxSubscriptionsPerCaller Most subscriptions of one principal or, without one, of one remote address.
 * @param maxSubscriptions Most subscriptions of all callers together. By default, what half of the heap holds.
 * @param maxRequestSize Largest body of a request.
 * @param idleTimeout How long a subscription is kept without a reader.
 * @param heartbeatInterval Silence after which a stream is sent a comment.
 * @param stallTimeout How long a client's socket may take nothing before its connection is cut.
 * @param resumeBuffer Heap for the events that are kept for readers that come back.
 * @param resumeBufferPerSubscription Most of that heap that one subscription takes.
 * @param durable Limits on clients' durable subscriptions.
 */
@ConfigurationProperties("rowcast.http")
record HttpProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("false") boolean allowAnonymous,
        @DefaultValue("false") boolean allowSql,
        @DefaultValue Map<String, String> queries,
        @DefaultValue("1000") int maxSubscriptionsPerCaller,
        @Nullable Integer maxSubscriptions,
        @DefaultValue("4MB") DataSize maxRequestSize,
        @DefaultValue("60s") Duration idleTimeout,
        @DefaultValue("15s") Duration heartbeatInterval,
        @DefaultValue("30s") Duration stallTimeout,
        @DefaultValue("32MB") DataSize resumeBuffer,
        @DefaultValue("1MB") DataSize resumeBufferPerSubscription,
        @DefaultValue Durable durable) {

    /** What an open stream keeps, with Tomcat's usual buffers. */
    private static final long STREAM_BYTES = DataSize.ofKilobytes(110).toBytes();

    /** Past its 8,192 connections, Tomcat would leave clients waiting and serve no other request. */
    private static final int MOST_BY_DEFAULT = 8000;

    HttpProperties {
        queries = Map.copyOf(queries);
        queries.forEach((name, sql) -> require(!sql.isBlank(), "queries." + name + " must not be empty"));
        require(maxSubscriptionsPerCaller > 0, "max-subscriptions-per-caller must be positive");
        require(maxSubscriptions == null || maxSubscriptions > 0, "max-subscriptions must be positive");
        require(
                maxRequestSize.toBytes() > 0 && maxRequestSize.compareTo(DataSize.ofGigabytes(1)) <= 0,
                "max-request-size must be between 1B and 1GB");
        requireInRange("idle-timeout", idleTimeout);
        requireInRange("heartbeat-interval", heartbeatInterval);
        requireInRange("stall-timeout", stallTimeout);
        require(!resumeBuffer.isNegative(), "resume-buffer must not be negative");
        require(!resumeBufferPerSubscription.isNegative(), "resume-buffer-per-subscription must not be negative");
    }

    /**
     * Limits on clients' durable subscriptions.
     *
     * @param maxTotal Most of all callers together. With 0 there are none.
     * @param maxAnonymous Most of all callers without a principal together.
     * @param maxRequestSize Largest body that makes one.
     */
    record Durable(
            @DefaultValue("100000") int maxTotal,
            @DefaultValue("100") int maxAnonymous,
            @DefaultValue("64KB") DataSize maxRequestSize) {

        Durable {
            require(maxTotal >= 0, "durable.max-total must not be negative");
            require(maxAnonymous >= 0, "durable.max-anonymous must not be negative");
            require(
                    maxRequestSize.toBytes() > 0 && maxRequestSize.compareTo(DataSize.ofGigabytes(1)) <= 0,
                    "durable.max-request-size must be between 1B and 1GB");
        }

        DurableSettings settings() {
            return new DurableSettings(maxTotal, maxAnonymous, Math.toIntExact(maxRequestSize.toBytes()));
        }
    }

    /** The default leaves half of the heap to the application. */
    int maxSubscriptionsIn(long heapBytes) {
        return maxSubscriptions != null
                ? maxSubscriptions
                : (int) Math.min(MOST_BY_DEFAULT, heapBytes / 2 / STREAM_BYTES);
    }

    /** A subscription keeps about ten times the size of its request, so this is about a sixth of the heap. */
    long largeRequestBytesIn(long heapBytes) {
        return Math.max(maxRequestSize.toBytes(), heapBytes / 64);
    }

    private static void requireInRange(String property, Duration value) {
        require(
                value.compareTo(Duration.ofMillis(1)) >= 0 && value.compareTo(Duration.ofDays(1)) <= 0,
                property + " must be between 1ms and 1d");
    }

    private static void require(boolean condition, String rule) {
        if (!condition) {
            throw new IllegalArgumentException("rowcast.http." + rule);
        }
    }
}
