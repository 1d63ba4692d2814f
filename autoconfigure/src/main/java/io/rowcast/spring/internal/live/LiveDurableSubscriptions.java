package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.ledger.ListenerCourier;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.StoreException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An operator's way to the hub. */
public final class LiveDurableSubscriptions implements DurableSubscriptions {

    private final Hub hub;

    public LiveDurableSubscriptions(Hub hub) {
        this.hub = hub;
    }

    @Override
    public Stream<Status> list() {
        Keeper keeper = hub.durables().keeper();
        return keeper == null
                ? Stream.empty()
                : keeper.roster().all().sorted(Comparator.comparing(Member::id)).map(member -> status(keeper, member));
    }

    @Override
    public Optional<Status> find(String id) {
        Keeper keeper = hub.durables().keeper();
        return keeper == null
                ? Optional.empty()
                : Optional.ofNullable(keeper.roster().find(id)).map(member -> status(keeper, member));
    }

    @Override
    public List<Parked> parked(String id, int limit) {
        if (limit <= 0) {
            throw new IllegalArgumentException("The limit must be positive, but is " + limit);
        }
        return fromStore(() -> courier(id).parked(null, limit)).stream()
                .map(one -> new Parked(
                        one.change(), one.place().sequence(), one.place().index(), one.failure(), one.parkedAt()))
                .toList();
    }

    @Override
    public boolean retry(Parked change) {
        return ask(change.change().subscription(), courier -> courier.retry(placeOf(change))) > 0;
    }

    @Override
    public long retryAll(String id) {
        return ask(id, ListenerCourier::retryAll);
    }

    @Override
    public boolean discard(Parked change) {
        return ask(change.change().subscription(), courier -> courier.discard(placeOf(change))) > 0;
    }

    @Override
    public long discardAll(String id) {
        return ask(id, ListenerCourier::discardAll);
    }

    @Override
    public void pause(String id) {
        Durables durables = hub.durables();
        Member member = member(durables, id);
        durables.change((engine, roster) -> roster.pause(member, true));
    }

    @Override
    public void rebuild(String id) {
        Durables durables = hub.durables();
        Rebuild.run(durables, member(durables, id));
    }

    @Override
    public void resume(String id) {
        Durables durables = hub.durables();
        Member member = member(durables, id);
        if (member.isPaused()) {
            durables.change((engine, roster) -> roster.pause(member, false));
        } else {
            durables.resume(member);
        }
    }

    @Override
    public boolean dismissGap(String id) {
        Durables durables = hub.durables();
        Member member = member(durables, id);
        return durables.change((engine, roster) -> roster.dismissGap(member));
    }

    @Override
    public long dismissGaps() {
        Durables durables = hub.durables();
        if (durables.keeper() == null) {
            return 0;
        }
        return durables.change((engine, roster) -> {
            List<Member> withGap = roster.all().filter(Member::hasGap).toList();
            withGap.forEach(roster::dismissGap);
            return (long) withGap.size();
        });
    }

    @Override
    public void delete(String id) {
        Durables durables = hub.durables();
        Member member = member(durables, id);
        if (hub.declares(id)) {
            throw new RowcastException(
                    "STILL_DECLARED",
                    "the application declares subscription '" + id + "'. Remove that, or give it another id, first",
                    null);
        }
        durables.delete(member);
    }

    private long ask(String id, Function<ListenerCourier, CompletableFuture<Long>> request) {
        Run run = hub.run();
        if (run.delivery().ownsCurrentThread()) {
            throw new IllegalStateException(
                    "A listener cannot retry or discard changes, since it would wait for itself");
        }
        if (member(hub.durables(), id).isPaused()) {
            throw new RowcastException("PAUSED", "subscription '" + id + "' is paused. Resume it first", null);
        }
        return Waits.until(
                run.deadline(),
                request.apply(courier(id)),
                () -> new RowcastException(
                        "TIMEOUT",
                        "subscription '" + id
                                + "' is still at work after rowcast.reads.start-timeout, and goes on with it",
                        null));
    }

    private ListenerCourier courier(String id) {
        Claim claim = member(hub.durables(), id).claim();
        if (claim != null && claim.courier() instanceof ListenerCourier courier) {
            return courier;
        }
        throw new RowcastException(
                "NOT_CLAIMED", "no listener or consumer has claimed subscription '" + id + "'", null);
    }

    private static Member member(Durables durables, String id) {
        Member member = durables.find(id);
        if (member == null) {
            throw new RowcastException("UNKNOWN_SUBSCRIPTION", "no durable subscription has the id '" + id + "'", null);
        }
        return member;
    }

    private static Status status(Keeper keeper, Member member) {
        long bytes = member.bytes();
        long parked = bytes == 0
                ? 0
                : fromStore(() -> keeper.store().ledger().extent(member.number()))
                        .parked();
        return new Status(member.id(), member.claim() != null, member.isPaused(), bytes, parked, member.failure());
    }

    private static Ledger.Cursor placeOf(Parked change) {
        return new Ledger.Cursor(change.sequence(), change.index());
    }

    private static <T> T fromStore(Supplier<T> question) {
        try {
            return question.get();
        } catch (StoreException e) {
            throw new RowcastException("UNAVAILABLE", String.valueOf(e.getMessage()), e);
        }
    }
}
