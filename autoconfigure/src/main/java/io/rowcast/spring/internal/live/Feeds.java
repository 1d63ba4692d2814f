package io.rowcast.spring.internal.live;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.engine.Query;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.definition.Options;
import org.jspecify.annotations.Nullable;

/**
 * Opens subscriptions whose consumer pulls. Thread-safe. When a call returns, no later commit is missed.
 *
 * <p>A refusal is a {@link RowcastException}. Its code is {@code UNAVAILABLE} while changes are not being captured or the
 * database cannot be reached, and {@code LIMIT_EXCEEDED} for a query that is past a limit. The options, or the query, name the
 * caller. If they do not, a table with row security is refused with {@code ROW_SECURITY}.
 */
public interface Feeds {
    /** A query that the application made for a client. */
    Feed open(LiveQuery<?> query);

    /** SQL that the application's configuration names. */
    Feed openNamed(Query query, Options options);

    /** Refuses what {@link #openNamed} would, except for row security, which may change. It subscribes to nothing. */
    void checkNamed(Query query, Options options);

    /** SQL from a client, which must pass {@link io.rowcast.engine.JdbcReader#checkUntrusted}. */
    Feed openUntrusted(Query query, Options options);

    /**
     * As {@link #openNamed}, but durable: it returns once the subscription is stored. If it exists, it is claimed; if its
     * query or options differ, the refusal is {@code DUPLICATE_ID}.
     *
     * @param id unique among all clients, so it names the caller too. It cannot reach a subscription of the application's
     */
    DurableFeed openDurableNamed(String id, Query query, Options options);

    /** As {@link #openDurableNamed}, for SQL from a client. */
    DurableFeed openDurableUntrusted(String id, Query query, Options options);

    /** Asks the database whether the feed's caller may still read just what it could when the feed was opened. */
    boolean hasSameRules(Feed feed);

    /**
     * A client's durable subscription, also from before a restart. Null if there is none. It is authorised again, and refused
     * with {@code DUPLICATE_ID} if it reads as another caller.
     */
    @Nullable
    DurableFeed findDurable(String id, Caller caller);

    /** Deletes a client's durable subscription, whatever has become of its tables. False if there is none. */
    boolean deleteDurable(String id);

    /** How many durable subscriptions of clients have an id that starts so. */
    int countDurable(String idPrefix);

    /** The same, of those that this instance owns. It asks no other. */
    int countDurableHere(String idPrefix);

    Neighbours neighbours();
}
