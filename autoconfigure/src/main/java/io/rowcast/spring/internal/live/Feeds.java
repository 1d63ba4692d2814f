package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.engine.Query;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.definition.Options;

/**
 * Opens subscriptions whose consumer pulls. Thread-safe. When a call returns, no later commit is missed.
 *
 * <p>A refusal is a {@link RowcastException}. Its code is {@code UNAVAILABLE} while changes are not being captured or the
 * database cannot be reached, and {@code LIMIT_EXCEEDED} for a query that is past a limit.
 */
public interface Feeds {
    /** A query that the application made for a client. Refused on a table with row security. */
    Feed open(LiveQuery<?> query);

    /** SQL that the application's configuration names. Refused on a table with row security. */
    Feed openNamed(Query query, Options options);

    /** Refuses what {@link #openNamed} would, except for row security, which may change. It subscribes to nothing. */
    void checkNamed(Query query, Options options);

    /** SQL from a client, which must pass {@link io.rowcast.engine.JdbcReader#checkUntrusted}. */
    Feed openUntrusted(Query query, Options options);
}
