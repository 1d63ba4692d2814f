package io.rowcast.engine;

import io.rowcast.Change;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What to register: a consumer, its query and options. Immutable. */
public final class Request {

    private static final Set<Change.Kind> ALL_KINDS = Set.of(Change.Kind.values());

    private final String consumer;
    private final Query query;
    private final @Nullable String id;
    private final Set<Change.Kind> kinds;

    private Request(String consumer, Query query, @Nullable String id, Set<Change.Kind> kinds) {
        this.consumer = Objects.requireNonNull(consumer, "consumer");
        this.query = Objects.requireNonNull(query, "query");
        this.id = id;
        this.kinds = kinds;
    }

    /** The consumer is any name for whoever receives the results. */
    public static Request of(String consumer, Query query) {
        return new Request(consumer, query, null, ALL_KINDS);
    }

    /** Gives the subscription this id, and not one that the engine makes up. */
    public Request withId(String newId) {
        return new Request(consumer, query, Objects.requireNonNull(newId, "id"), kinds);
    }

    /** Delivers only these kinds of change. */
    public Request on(Change.Kind... newKinds) {
        if (newKinds.length == 0) {
            throw new IllegalArgumentException("A subscription needs at least one kind of change");
        }
        return new Request(consumer, query, id, Set.copyOf(Arrays.asList(newKinds)));
    }

    String consumer() {
        return consumer;
    }

    Query query() {
        return query;
    }

    @Nullable
    String id() {
        return id;
    }

    Set<Change.Kind> kinds() {
        return kinds;
    }
}
