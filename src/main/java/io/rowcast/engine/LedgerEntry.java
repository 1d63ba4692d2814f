package io.rowcast.engine;

import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import org.jspecify.annotations.Nullable;

/**
 * Where a subscription of a {@link DurableEngine} stands.
 *
 * @param reason why the tier is REREAD; null for any other
 * @param lastValid the boundary; or, while it is behind, the last boundary at which it was not. Null until it has started
 * @param unread the position of the newest change of its result, unless that has been acknowledged
 * @param failure what keeps it behind, if a failure does
 * @param failedAt the boundary at which that failure began
 */
public record LedgerEntry(
        String id,
        String consumer,
        Tier tier,
        @Nullable String reason,
        @Nullable String lastValid,
        @Nullable String unread,
        @Nullable SubscriptionFailure failure,
        @Nullable String failedAt) {}
