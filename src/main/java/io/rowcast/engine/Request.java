package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.internal.compile.SnapshotOrder;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.stage.Effect;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What to register: a consumer, its query and options. Immutable. */
public final class Request {
    static final int ALL_KINDS = bits(Change.Kind.values());

    private static final Duration MAX_DELAY = Duration.ofDays(365_250);

    private final String consumer;
    private final Query query;
    private final @Nullable String id;
    private final int kinds;
    private final ReadOptions reads;

    private Request(String consumer, Query query, @Nullable String id, int kinds, ReadOptions reads) {
        this.consumer = Objects.requireNonNull(consumer, "consumer");
        this.query = Objects.requireNonNull(query, "query");
        this.id = id;
        this.kinds = kinds;
        this.reads = reads;
    }

    /** The consumer is any name for whoever receives the results. */
    public static Request of(String consumer, Query query) {
        return new Request(consumer, query, null, ALL_KINDS, ReadOptions.NONE);
    }

    /** Gives the subscription this id, and not one that the engine makes up. */
    public Request withId(String newId) {
        return new Request(consumer, query, Objects.requireNonNull(newId, "id"), kinds, reads);
    }

    /** Delivers only these kinds of change. */
    public Request on(Change.Kind... newKinds) {
        if (newKinds.length == 0) {
            throw new IllegalArgumentException("A subscription needs at least one kind of change");
        }
        return new Request(consumer, query, id, bits(newKinds), reads);
    }

    /**
     * Says that the caller answers {@link SubscriptionEngine#nextRead}. The engine then settles missing cells, brings a
     * row back once it no longer fails, and can suspend and reset the subscription. The options below imply it.
     */
    public Request withReads() {
        return with(reads.enabled());
    }

    /**
     * Gives it only what the database shows this caller under these rules, and has its reads run as the caller. Without this
     * call a subscription is the application's own, and sees every row.
     *
     * @param rules of the engine's catalog
     */
    public Request as(Caller caller, AccessRules rules) {
        return viewedBy(Viewer.of(Objects.requireNonNull(caller, "caller"), Objects.requireNonNull(rules, "rules")));
    }

    /** Delivers the current rows first. */
    public Request withSnapshot() {
        return with(reads.enabled().withSnapshot());
    }

    /** Leaves out the transactions that the fence sees, however late they are dispatched. */
    public Request after(Fence fence) {
        return with(reads.enabled().after(fence));
    }

    /** Takes a window out of the result this long after its end, by {@link SubscriptionEngine#advanceTime}. */
    public Request withRetention(Duration retention) {
        return with(reads.enabled()
                .lasting(new Lifetime(
                        checked(retention, "retention"), reads.lifetime().closeAfter())));
    }

    /** Emits a window only once, this long after its end, by {@link SubscriptionEngine#advanceTime}. */
    public Request closeAfter(Duration grace) {
        return with(reads.enabled().lasting(new Lifetime(reads.lifetime().retention(), checked(grace, "closeAfter"))));
    }

    /**
     * Has {@link SubscriptionEngine#checkpoint} write what the subscription needs to go on after a restart.
     *
     * @param state a name for that. Subscriptions with the same query, binds, retention and closeAfter may share one, and
     *     their result is then stored once
     * @param member tells apart those that do. Unlike the id, it must stay the same
     */
    public Request durable(String state, long member) {
        return with(reads.enabled().storedIn(new Durability(Objects.requireNonNull(state, "state"), member)));
    }

    /**
     * The most bytes of rows that tier RETAIN may hold for it, in place of {@link EngineSettings#withRetainedBytes}. Rows that
     * it shares with others count in full.
     */
    public Request withQuota(long bytes) {
        if (bytes <= 0) {
            throw ErrorCode.INVALID_OPTION.exception("a quota must be positive, but is " + bytes);
        }
        return with(reads.enabled().limitedTo(bytes));
    }

    /** Lets the engine use tier REREAD past the quota, and where the source's changes lack what it needs. */
    public Request allowReread() {
        return with(reads.enabled().allowingReread());
    }

    /**
     * Serves a query that the engine has refused by tier REREAD. One that aggregates or groups starts with a snapshot.
     *
     * @param inspection of this request's query
     * @param reason the detail of that refusal
     */
    public Request reread(Inspection inspection, String reason) {
        return with(reads.enabled().allowingReread().inspected(inspection.plan(), reason));
    }

    Request viewedBy(Viewer viewer) {
        return with(reads.enabled().viewedBy(viewer));
    }

    Request retaining(Retainable wanted) {
        return with(reads.enabled().retaining(wanted));
    }

    /** Without reads, an order makes no difference. */
    Request orderedBy(@Nullable SnapshotOrder order) {
        return order == null || !reads.reads() ? this : with(reads.orderedBy(order));
    }

    Request withQuery(Query newQuery) {
        return new Request(consumer, newQuery, id, kinds, reads);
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

    ReadOptions reads() {
        return reads;
    }

    private Request with(ReadOptions newReads) {
        return new Request(consumer, query, id, kinds, newReads);
    }

    private static Duration checked(Duration delay, String option) {
        if (delay.isNegative() || delay.compareTo(MAX_DELAY) > 0) {
            throw ErrorCode.INVALID_OPTION.exception(option + " must be from zero to 1,000 years, but is " + delay);
        }
        return delay;
    }

    private static int bits(Change.Kind[] kinds) {
        return Arrays.stream(kinds).mapToInt(Effect::bit).reduce(0, (left, right) -> left | right);
    }
}
