package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.Claims;
import io.rowcast.spring.internal.durable.Fault;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Profiles;
import io.rowcast.spring.internal.ledger.Clearances;
import io.rowcast.spring.internal.ledger.Couriers;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.post.Address;
import io.rowcast.spring.internal.post.Company;
import io.rowcast.spring.internal.post.News;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Ledger;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Delivers the subscriptions that other instances own, from one start to one stop. News of a change holds one until its owner has
 * been asked, and comes before the news of any batch that follows the change. Thread-safe, and never waits for another instance.
 */
final class StandIns implements News.Listener, Clearances, Couriers.Freed {

    private static final int MOST_REMEMBERED = 50_000;

    private final Durables durables;
    private final Post post;
    private final Runnable onStale;

    /** Its monitor guards all that changes here, since a claim ends under it. */
    private final Claims claims = new Claims();

    private final Clearances ofMembers;
    private final Map<Long, StandIn> byFirstNumber = new ConcurrentHashMap<>();
    private final Map<Long, StandIn> byNumber = new ConcurrentHashMap<>();
    private volatile @Nullable Couriers couriers;
    private boolean stopped;

    // News that may have passed an answer on its way.
    private final Map<Long, Long> changedAt = new HashMap<>();
    private final Map<Long, Long> committedThrough = new HashMap<>();
    private long heard;
    private long forgottenAt;

    StandIns(Durables durables, Run run, Post post, Runnable onStale) {
        this.durables = durables;
        this.post = post;
        this.onStale = onStale;
        this.ofMembers = claims.clearances(run.database().rules());
    }

    /** To be taken before an owner is asked. */
    long mark() {
        synchronized (claims) {
            return heard;
        }
    }

    Collection<StandIn> all() {
        return byFirstNumber.values();
    }

    @Nullable
    Claim claimOf(long number) {
        StandIn standIn = byNumber.get(number);
        return standIn == null ? null : standIn.member.claim();
    }

    /** Null if the subscription is not what is wished for. */
    @Nullable
    Handle claim(Wish wish, Member told, boolean isNew) {
        long fingerprint = durables.fingerprint(told.terms());
        if (fingerprint != durables.fingerprint(wish.terms())) {
            return null;
        }
        Ledger ledger = durables.store().ledger().as(post);
        synchronized (claims) {
            if (stopped) {
                throw Waits.unavailable("Rowcast has stopped");
            }
            Couriers open = couriers == null ? durables.newCouriers(ledger, this, this) : couriers;
            couriers = open;
            StandIn known = byFirstNumber.get(told.firstNumber());
            if (known != null
                    && (known.fingerprint != fingerprint || !known.member.id().equals(told.id()))) {
                claims.displace(known.member);
                known = null;
            }
            StandIn standIn = known == null ? adopt(told, fingerprint, wish.plan()) : known;
            Member member = standIn.member;
            Claim claim;
            try {
                claim = claims.share(member, () -> wish.courier(open, member, durables));
            } catch (RuntimeException e) {
                forget(standIn);
                throw e;
            }
            if (known == null) {
                claim.whenRevoked(() -> forget(standIn));
            }
            if (member.number() == told.number()) {
                catchUp(standIn, told.lastSequence());
            }
            if (standIn.stale) {
                onStale.run();
            }
            return new Handle(durables, claims, member, claim, wish.plan(), isNew);
        }
    }

    /** Takes what its owner has said, which is null if it has none by that id. */
    void refresh(StandIn standIn, @Nullable Member told, long knownBefore) {
        Member member = standIn.member;
        synchronized (claims) {
            if (stopped || !standIn.equals(byFirstNumber.get(member.firstNumber()))) {
                return;
            }
            if (told == null
                    || told.firstNumber() != member.firstNumber()
                    || durables.fingerprint(told.terms()) != standIn.fingerprint
                    // The store has been put back.
                    || told.lastSequence() < knownBefore) {
                claims.displace(member);
                return;
            }
            boolean denied = told.wasRefused() && !member.wasRefused() && member.dependsOnRules();
            if (told.bytes() > 0) {
                // Word of its last acknowledgements may have gone to an owner that was dead.
                leaveTrimming(told.number());
            }
            byNumber.remove(member.number());
            byNumber.put(told.number(), standIn);
            Profiles.update(member, told, member.tables(), claims);
            if (denied) {
                claims.revoke(member);
                return;
            }
            standIn.stale = hasChangedSince(told);
            catchUp(standIn, told.lastSequence());
            standIn.authorise(null);
        }
    }

    void review(StandIn standIn, @Nullable Plan plan, long version, @Nullable Fault doubt) {
        synchronized (claims) {
            standIn.planned(plan, version);
            standIn.authorise(doubt);
        }
    }

    boolean ownsCurrentThread() {
        Couriers open = couriers;
        return open != null && open.ownsCurrentThread();
    }

    /** Backlogs are left to a start that follows at once, since a takeover waits for that. */
    void stop(Deadline deadline, boolean restarts) {
        Couriers open;
        synchronized (claims) {
            stopped = true;
            open = couriers;
        }
        if (open != null) {
            open.stop(restarts ? Deadline.after(Duration.ZERO) : deadline, deadline);
        }
    }

    @Override
    public void heard(News news, long key, long value) {
        synchronized (claims) {
            if (changedAt.size() + committedThrough.size() >= MOST_REMEMBERED) {
                changedAt.clear();
                committedThrough.clear();
                forgottenAt = ++heard;
            }
            if (news == News.CHANGED) {
                changedAt.put(key, ++heard);
                Optional.ofNullable(byFirstNumber.get(key)).ifPresent(this::doubt);
            } else if (news == News.COMMITTED) {
                committedThrough.merge(key, value, Math::max);
                Optional.ofNullable(byNumber.get(key)).ifPresent(standIn -> catchUp(standIn, value));
            } else if (news == News.RELEASED && couriers != null) {
                couriers.contend(key);
            }
        }
    }

    @Override
    public void missed() {
        synchronized (claims) {
            committedThrough.clear();
            forgottenAt = ++heard;
            all().forEach(this::doubt);
            contendAll(true);
        }
    }

    @Override
    public void changed(Company before, Company now) {
        synchronized (claims) {
            if (!now.owners().equals(before.owners())) {
                // A former owner's last news may be lost, or be of a store that has been put back.
                committedThrough.clear();
                forgottenAt = ++heard;
                Set<Address> owners = Set.copyOf(now.owners().values());
                all().stream()
                        .filter(standIn ->
                                !owners.contains(standIn.member.told().owner()))
                        .forEach(this::doubt);
            }
            if (!now.instances().containsAll(before.instances())) {
                contendAll(false);
            }
        }
    }

    @Override
    public long discardedThrough(long subscription) {
        return ofMembers.discardedThrough(subscription);
    }

    @Override
    public boolean mayDeliver(long subscription) {
        StandIn standIn = byNumber.get(subscription);
        return standIn != null && !standIn.stale && ofMembers.mayDeliver(subscription);
    }

    @Override
    public long knownThrough(long subscription) {
        StandIn standIn = byNumber.get(subscription);
        return standIn == null ? 0 : standIn.knownThrough;
    }

    @Override
    public void freed(long subscription, long bytes) {
        post.tell(News.FREED, subscription, bytes);
    }

    @Override
    public boolean leaveTrimming(long subscription) {
        post.tell(News.PASSED, subscription, 0);
        return true;
    }

    private StandIn adopt(Member told, long fingerprint, Plan plan) {
        StandIn standIn = new StandIn(told, fingerprint, plan);
        Profiles.update(told, told, plan.description().tables(), claims);
        standIn.stale = hasChangedSince(told);
        standIn.authorise(null);
        byFirstNumber.put(told.firstNumber(), standIn);
        byNumber.put(told.number(), standIn);
        return standIn;
    }

    private boolean hasChangedSince(Member told) {
        return told.told().mark() < Math.max(forgottenAt, changedAt.getOrDefault(told.firstNumber(), 0L));
    }

    private void catchUp(StandIn standIn, long sequence) {
        long number = standIn.member.number();
        standIn.knownThrough =
                Math.max(Math.max(standIn.knownThrough, sequence), committedThrough.getOrDefault(number, 0L));
        // Once it stops, it only finishes what it has.
        if (couriers != null && !stopped) {
            couriers.committed(number, standIn.knownThrough);
        }
    }

    private void doubt(StandIn standIn) {
        standIn.stale = true;
        onStale.run();
    }

    private void contendAll(boolean evenIfHeld) {
        if (couriers != null && !stopped) {
            couriers.contendAll(evenIfHeld);
        }
    }

    private void forget(StandIn standIn) {
        byFirstNumber.remove(standIn.member.firstNumber(), standIn);
        byNumber.remove(standIn.member.number(), standIn);
        claims.forget(standIn.member);
    }
}
