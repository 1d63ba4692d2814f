package io.rowcast.spring.internal.live;

import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Query;
import org.jspecify.annotations.Nullable;

/**
 * A subscription at one moment, for an operator.
 *
 * @param tier null while its query is refused
 * @param index how changes find it; null if that cannot be told without the database
 * @param stored null unless it is durable
 * @param backlogBatches null unless it is session-bound
 */
public record Listed(
        String id,
        Query query,
        @Nullable Tier tier,
        @Nullable String reason,
        @Nullable String index,
        @Nullable SubscriptionFailure failure,
        @Nullable Stored stored,
        @Nullable Long backlogBatches) {

    /**
     * What only a durable one has.
     *
     * @param parked null if the store does not answer
     */
    public record Stored(
            String owner,
            @Nullable String topic,
            boolean claimed,
            boolean paused,
            long backlogBytes,
            @Nullable Long parked) {}
}
