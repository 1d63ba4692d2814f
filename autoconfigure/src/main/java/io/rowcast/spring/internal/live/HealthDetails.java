package io.rowcast.spring.internal.live;

import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Registration;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Sums up the subscriptions that need an operator. It names few, and none of a client's, whose id names the caller. */
final class HealthDetails {

    private static final int MOST_NAMED = 100;

    private final TreeMap<String, String> failing = new TreeMap<>();
    private final TreeMap<String, String> reread = new TreeMap<>();
    private final TreeSet<String> gaps = new TreeSet<>();
    private final TreeSet<String> unclaimed = new TreeSet<>();
    private long durable;
    private long durableFailing;
    private long durableUnclaimed;
    private long backlogBytes;
    private @Nullable String store;

    void add(Lane lane) {
        add(lane.registration(), lane.failure());
    }

    void add(Keeper keeper) {
        store = keeper.isStoreDown() ? "UNAVAILABLE" : (keeper.whyBroken() == null ? "UP" : "FAILED");
        keeper.roster().all().forEach(this::add);
    }

    Map<String, Object> toMap() {
        Map<String, Object> details = new LinkedHashMap<>();
        if (store != null) {
            Map<String, Long> totals = new LinkedHashMap<>();
            totals.put("subscriptions", durable);
            totals.put("failing", durableFailing);
            totals.put("unclaimed", durableUnclaimed);
            totals.put("backlogBytes", backlogBytes);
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
        return details;
    }

    private void add(Member member) {
        SubscriptionFailure failure = member.failure();
        boolean claimed = member.claim() != null;
        durable++;
        durableFailing += failure == null ? 0 : 1;
        durableUnclaimed += claimed ? 0 : 1;
        backlogBytes += member.bytes();
        if (member.terms().owner() != Terms.Owner.CLIENT) {
            add(member.registration(), failure);
            if (member.hasGap()) {
                name(gaps, member);
            }
            if (!claimed) {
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
