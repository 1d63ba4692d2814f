package io.rowcast.spring.internal.live;

import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Registration;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.PulledLane;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Sums up one instance's subscriptions at one moment, for health and metrics. It names few, and none of a client's, whose id
 * names the caller.
 */
public final class Census {

    private static final int MOST_NAMED = 100;

    private final TreeMap<String, String> failing = new TreeMap<>();
    private final TreeMap<String, String> reread = new TreeMap<>();
    private final TreeSet<String> gaps = new TreeSet<>();
    private final TreeSet<String> unclaimed = new TreeSet<>();
    private final TreeSet<String> paused = new TreeSet<>();
    private final Map<Tier, Long> durableByTier = new EnumMap<>(Tier.class);
    private final Map<Tier, Long> othersByTier = new EnumMap<>(Tier.class);
    private long othersFailing;
    private long durablePaused;
    private long parked;
    private long durable;
    private long durableFailing;
    private long durableUnclaimed;
    private long backlogBytes;
    private @Nullable String store;

    void add(Lane lane) {
        SubscriptionFailure failure = lane.failure();
        othersByTier.merge(lane.registration().tier(), 1L, Long::sum);
        othersFailing += failure == null ? 0 : 1;
        if (!(lane instanceof PulledLane)) {
            add(lane.registration(), failure);
        }
    }

    void add(Keeper keeper) {
        if (store == null || store.equals("UP")) {
            store = keeper.isStoreDown() ? "UNAVAILABLE" : (keeper.whyBroken() == null ? "UP" : "FAILED");
        }
        keeper.roster().all().forEach(this::add);
    }

    /** What other instances own is named here too, but counted only there. Parked changes count where they are claimed. */
    void addOthers(Branch branch) {
        branch.inNeed().forEach(member -> name(member, member.failure()));
        branch.standIns().forEach(member -> {
            Claim claim = member.claim();
            parked += claim == null ? 0 : claim.courier().parkedCount();
            name(member, member.failure());
        });
    }

    /** One whose query is refused has no tier. */
    public long count(Tier tier, boolean isDurable) {
        return (isDurable ? durableByTier : othersByTier).getOrDefault(tier, 0L);
    }

    public long failing() {
        return durableFailing + othersFailing;
    }

    public long paused() {
        return durablePaused;
    }

    public long unclaimed() {
        return durableUnclaimed;
    }

    public long backlogBytes() {
        return backlogBytes;
    }

    public long parked() {
        return parked;
    }

    /** Health's details. */
    public Map<String, Object> toMap() {
        Map<String, Object> details = new LinkedHashMap<>();
        if (store != null) {
            Map<String, Long> totals = new LinkedHashMap<>();
            totals.put("subscriptions", durable);
            totals.put("failing", durableFailing);
            totals.put("unclaimed", durableUnclaimed);
            totals.put("paused", durablePaused);
            totals.put("backlogBytes", backlogBytes);
            totals.put("parked", parked);
            details.put("store", store);
            details.put("durable", totals);
        }
        if (!failing.isEmpty()) {
            details.put("failing", failing);
        }
        if (!reread.isEmpty()) {
            details.put("reread", reread);
        }
        if (!gaps.isEmpty()) {
            details.put("gaps", gaps);
        }
        if (!unclaimed.isEmpty()) {
            details.put("unclaimed", unclaimed);
        }
        if (!paused.isEmpty()) {
            details.put("paused", paused);
        }
        return details;
    }

    private void add(Member member) {
        SubscriptionFailure failure = member.failure();
        Registration registration = member.registration();
        Claim claim = member.claim();
        boolean claimed = member.isClaimed();
        if (registration != null) {
            durableByTier.merge(registration.tier(), 1L, Long::sum);
        }
        parked += claim == null ? 0 : claim.courier().parkedCount();
        durablePaused += member.isPaused() ? 1 : 0;
        durable++;
        durableFailing += failure == null ? 0 : 1;
        durableUnclaimed += claimed ? 0 : 1;
        backlogBytes += member.bytes();
        name(member, failure);
    }

    private void name(Member member, @Nullable SubscriptionFailure failure) {
        if (member.terms().owner() != Terms.Owner.CLIENT) {
            add(member.registration(), failure);
            if (member.isPaused()) {
                name(paused, member);
            }
            if (member.hasGap()) {
                name(gaps, member);
            }
            if (!member.isClaimed()) {
                name(unclaimed, member);
            }
        }
    }

    private void add(@Nullable Registration registration, @Nullable SubscriptionFailure failure) {
        if (failure != null) {
            name(failing, failure.subscription(), failure.code());
        }
        String reason = registration == null ? null : registration.reason();
        if (registration != null && reason != null) {
            name(reread, registration.id(), reason);
        }
    }

    private static void name(NavigableMap<String, String> ids, String id, String detail) {
        if (ids.put(id, detail) == null && ids.size() > MOST_NAMED) {
            ids.pollLastEntry();
        }
    }

    private static void name(NavigableSet<String> ids, Member member) {
        if (ids.add(member.id()) && ids.size() > MOST_NAMED) {
            ids.pollLast();
        }
    }
}
