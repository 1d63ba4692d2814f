package io.rowcast.engine;

import io.rowcast.Tier;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One subscription. It is a node of two doubly linked lists, its result's and its consumer's, because a collection for
 * each of a million would cost more than the index.
 */
class Subscriber implements Registration, Supplier<String> {

    final String consumer;

    /** Null for a query that is retained, or that only the database can answer. */
    final @Nullable SharedResult result;

    final @Nullable Session session;
    final @Nullable String name;
    final long serial;

    /** The kinds to deliver, as bits. None once it is unregistered. */
    int kinds;

    /** Out of date while {@link SoleSubscribers} has it. */
    long sequence;

    @Nullable
    Subscriber nextOfResult;

    @Nullable
    Subscriber previousOfResult;

    @Nullable
    Subscriber nextOfConsumer;

    @Nullable
    Subscriber previousOfConsumer;

    Subscriber(Request request, @Nullable SharedResult result, @Nullable Session session, long serial) {
        this.consumer = request.consumer();
        this.result = result;
        this.session = session;
        this.name = request.id();
        this.serial = serial;
        this.kinds = request.kinds();
    }

    @Override
    public String id() {
        return name == null ? SubscriberIds.id(serial) : name;
    }

    @Override
    public String consumer() {
        return consumer;
    }

    @Override
    public Tier tier() {
        return Tier.MATCH;
    }

    @Override
    public @Nullable String reason() {
        return null;
    }

    @Override
    public boolean isRuleFolded() {
        Viewer viewer = options().viewer();
        return viewer != null && viewer.hasRule() && tier() != Tier.REREAD;
    }

    /** Its id, for a batch to fetch only when asked. */
    @Override
    public String get() {
        return id();
    }

    @Override
    public String toString() {
        return "subscription " + id() + " of " + consumer;
    }

    final boolean isRegistered() {
        return kinds != 0;
    }

    /** Whether it is told anything. */
    boolean isListening() {
        return isRegistered();
    }

    /** Whether effects that are certain go straight to it. Only a {@link Follower} can be otherwise. */
    boolean isSteady() {
        return true;
    }

    ReadOptions options() {
        return ReadOptions.NONE;
    }

    /** It has been unregistered. */
    void end() {}

    final boolean serves(Request request, @Nullable SharedResult wanted, @Nullable Session scope) {
        return Objects.equals(result, wanted)
                && options().isLike(request.reads())
                && consumer.equals(request.consumer())
                && session == scope
                && kinds == request.kinds();
    }
}
