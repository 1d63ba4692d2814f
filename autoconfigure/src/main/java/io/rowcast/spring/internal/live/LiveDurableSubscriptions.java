package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Ledger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An operator's way to the hub, and through it to each subscription's owner and claimant. */
public final class LiveDurableSubscriptions implements DurableSubscriptions {

    private final Hub hub;

    public LiveDurableSubscriptions(Hub hub) {
        this.hub = hub;
    }

    @Override
    public Stream<Status> list() {
        return hub.acrossRestarts(() -> {
            Durables durables = current();
            return durables.owner().all().map(member -> status(durables, member));
        });
    }

    @Override
    public Optional<Status> find(String id) {
        return hub.acrossRestarts(() -> {
            Durables durables = current();
            return Optional.ofNullable(durables.locate(id)).map(member -> status(durables, member));
        });
    }

    @Override
    public List<Parked> parked(String id, int limit) {
        if (limit <= 0) {
            throw new IllegalArgumentException("The limit must be positive, but is " + limit);
        }
        return hub.acrossRestarts(() -> parked(current(), id, limit));
    }

    private static List<Parked> parked(Durables durables, String id, int limit) {
        Member member = durables.require(id);
        if (!member.isClaimed()
                || member.terms().topic() != null
                || member.terms().owner() == Terms.Owner.CLIENT) {
            throw Ruling.notClaimed(id);
        }
        return durables.parked(member, limit).stream()
                .map(one -> new Parked(
                        one.change(), one.place().sequence(), one.place().index(), one.failure(), one.parkedAt()))
                .toList();
    }

    @Override
    public boolean retry(Parked change) {
        return rule(change.change().subscription(), new Ruling(false, placeOf(change))) > 0;
    }

    @Override
    public long retryAll(String id) {
        return rule(id, new Ruling(false, null));
    }

    @Override
    public boolean discard(Parked change) {
        return rule(change.change().subscription(), new Ruling(true, placeOf(change))) > 0;
    }

    @Override
    public long discardAll(String id) {
        return rule(id, new Ruling(true, null));
    }

    @Override
    public void pause(String id) {
        carryOut(Command.PAUSE, id);
        awaitClaimants();
    }

    @Override
    public void rebuild(String id) {
        carryOut(Command.REBUILD, id);
    }

    @Override
    public void resume(String id) {
        Member member = current().require(id);
        SubscriptionFailure failure = member.failure();
        boolean hasGivenUp =
                !member.isPaused() && failure != null && failure.code().equals("PAUSED");
        carryOut(Command.RESUME, id);
        awaitClaimants();
        if (hasGivenUp) {
            retryAll(id);
        }
    }

    @Override
    public boolean dismissGap(String id) {
        return carryOut(Command.DISMISS_GAP, id) > 0;
    }

    @Override
    public long dismissGaps() {
        return running().owner().dismissGaps();
    }

    @Override
    public void delete(String id) {
        Durables durables = running();
        Member member = durables.require(id);
        Deadline deadline = durables.run().deadline();
        if (hub.declares(id) || durables.branch().colleagues().declares(member.id(), deadline)) {
            throw new RowcastException(
                    "STILL_DECLARED",
                    "the application declares subscription '" + id + "'. Remove that, or give it another id, first",
                    null);
        }
        durables.owner().carryOut(Command.DELETE, member, deadline);
    }

    /** It waits for a restart that is under way. An action that one cuts off is not repeated, since it may have taken effect. */
    private Durables running() {
        return hub.acrossRestarts(hub::durables);
    }

    /** With the owners knowing who claims what. */
    private Durables current() {
        Durables durables = running();
        durables.branch().colleagues().gatherHoldings();
        return durables;
    }

    /** The same exchange has each of them take in the owner's news first. */
    private void awaitClaimants() {
        current();
    }

    private long carryOut(Command command, String id) {
        Durables durables = running();
        return durables.owner()
                .carryOut(command, durables.require(id), durables.run().deadline());
    }

    private long rule(String id, Ruling ruling) {
        if (running().branch().ownsCurrentThread()) {
            throw new IllegalStateException(
                    "A listener cannot retry or discard changes, since it would wait for itself");
        }
        Durables durables = current();
        Member member = durables.require(id);
        if (member.isPaused()) {
            throw new RowcastException("PAUSED", "subscription '" + id + "' is paused. Resume it first", null);
        }
        return durables.branch()
                .colleagues()
                .rule(member, ruling, durables.run().deadline());
    }

    private static Status status(Durables durables, Member member) {
        long bytes = member.bytes();
        long parked = bytes == 0
                ? 0
                : Durables.fromStore(() -> durables.store().ledger().extent(member.number()))
                        .parked();
        return new Status(member.id(), member.isClaimed(), member.isPaused(), bytes, parked, member.failure());
    }

    private static Ledger.Cursor placeOf(Parked change) {
        return new Ledger.Cursor(change.sequence(), change.index());
    }
}
