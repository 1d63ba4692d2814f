package io.rowcast.spring.internal.http;

import io.rowcast.engine.Query;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.live.DurableFeed;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.live.Feeds;
import java.util.function.Supplier;

/**
 * The query of a request to the routes. It gives session-bound feeds.
 *
 * @param named whether the SQL is the application's, and not the client's
 */
record Asked(Feeds feeds, Query query, Options options, boolean named) implements Supplier<Feed> {

    @Override
    public Feed get() {
        return named ? feeds.openNamed(query, options) : feeds.openUntrusted(query, options);
    }

    DurableFeed openDurable(String id) {
        return named ? feeds.openDurableNamed(id, query, options) : feeds.openDurableUntrusted(id, query, options);
    }
}
