package io.rowcast.engine;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The owner of subscriptions that must not outlive it, such as a client's connection. Closing it unregisters them. The
 * same query in another session, or outside any, is another subscription.
 */
public final class Session implements AutoCloseable {

    final Set<Subscriber> members = new LinkedHashSet<>();
    private final SubscriptionEngine engine;
    private boolean closed;

    Session(SubscriptionEngine engine) {
        this.engine = engine;
    }

    /** As {@link SubscriptionEngine#register(String, Query)}. */
    public Registration register(String consumer, Query query) {
        return register(Request.of(consumer, query));
    }

    /** As {@link SubscriptionEngine#register(Request)}. */
    public Registration register(Request request) {
        return register(List.of(request)).get(0);
    }

    /** As {@link SubscriptionEngine#register(List)}. */
    public List<Registration> register(List<Request> requests) {
        if (closed) {
            throw new IllegalStateException("The session is closed");
        }
        return engine.registerAll(requests, this);
    }

    @Override
    public void close() {
        closed = true;
        engine.unregisterAll(List.copyOf(members));
    }
}
