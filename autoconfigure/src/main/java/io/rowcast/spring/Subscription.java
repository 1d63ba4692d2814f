package io.rowcast.spring;

import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query that is being followed. Thread-safe. */
public interface Subscription extends AutoCloseable {
    /** The id that its query gave it, or else a random one. */
    String id();

    /** How its result is kept up to date. It may change to REREAD, if the query allows that. */
    Tier tier();

    /** Why the tier is REREAD; null for any other. */
    @Nullable
    String reason();

    /**
     * Whether Rowcast itself applies its caller's read rule to each change. False if there is no rule, and under REREAD, where
     * the database applies it.
     */
    boolean isRuleFolded();

    /** The query, with placeholders. */
    String sql();

    /** The values of its placeholders. Those that were given by name are sorted by name. */
    List<@Nullable Object> binds();

    /** What keeps it from being exact at the moment; null if nothing does. */
    @Nullable
    SubscriptionFailure failure();

    /**
     * Stops delivery. No call of the consumer begins after this; one that is under way is not waited for. A durable
     * subscription goes on collecting.
     */
    @Override
    void close();

    /**
     * Stops delivery, and forgets whatever is kept for the subscription.
     *
     * @throws io.rowcast.RowcastException with {@code UNAVAILABLE} if it is durable, and Rowcast or its store is down
     */
    void delete();
}
