package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.internal.stage.Effect;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What to register: a consumer, its query and options. Immutable. */
public final class Request {

    static final int ALL_KINDS = bits(Change.Kind.values());

    private final String consumer;
    private final Query query;
    private final @Nullable String id;
    private final int kinds;

    private Request(String consumer, Query query, @Nullable String id, int kinds) {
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
        return new Request(consumer, query, id, bits(newKinds));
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

    int kinds() {
        return kinds;
    }

    private static int bits(Change.Kind[] kinds) {
        return Arrays.stream(kinds).mapToInt(Effect::bit).reduce(0, (left, right) -> left | right);
    }
}
