package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Registration;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.PulledLane;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Serving;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Sha256;
import io.rowcast.spring.internal.store.database.StoreException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists subscriptions for an operator, also while capture has failed. It takes no turn. Thread-safe. */
public final class Inventory {

    private static final int DIGEST_BYTES = 8;
    private static final Duration LONGEST_LAG = Duration.ofDays(1);

    private final Hub hub;

    public Inventory(Hub hub) {
        this.hub = hub;
    }

    /**
     * The first by id that come after one, of the durable ones and this instance's others. It holds no more than that many.
     *
     * @param failing whether to leave out those without a failure
     * @param withSecrets whether to show the ids that are all that guards a client's subscription
     */
    public List<Listed> page(String after, int limit, boolean failing, boolean withSecrets) {
        return hub.acrossRestarts(() -> page(hub.latestRunning(), after, limit, failing, withSecrets));
    }

    private List<Listed> page(Durables durables, String after, int limit, boolean failing, boolean withSecrets) {
        First first = new First(after, limit);
        hub.lanes(durables).filter(lane -> !failing || lane.failure() != null).forEach(lane -> {
            Lane.Served served = lane.served();
            if (served != null) {
                String id = nameOf(lane, withSecrets);
                first.offer(id, () -> listed(id, lane, served));
            }
        });
        Set<Owner.Filter> filters = EnumSet.of(Owner.Filter.FAILING, Owner.Filter.NO_SECRETS);
        filters.removeIf(filter -> filter == Owner.Filter.FAILING ? !failing : withSecrets);
        Members members = new Members(durables);
        durables.owner()
                .page(after, limit, filters)
                .forEach(member -> first.offer(member.id(), () -> members.listed(member)));
        return first.found.values().stream().map(Supplier::get).toList();
    }

    /** Refuses unless a durable subscription has the id. */
    public Listed find(String id) {
        return hub.acrossRestarts(() -> {
            Durables durables = hub.latestRunning();
            // Or it would show a failure that an action has just ended.
            durables.branch().colleagues().gatherHoldings();
            return new Members(durables).listed(durables.require(id));
        });
    }

    /** The gravest failure of a session-bound subscription. Null if it has none, or there is no such subscription. */
    public @Nullable SubscriptionFailure failureOfSessionBound(String id) {
        return hub.acrossRestarts(() -> {
            Durables durables = hub.latestRunning();
            return hub.lanes(durables)
                    .filter(lane -> lane.registration().id().equals(id))
                    .findFirst()
                    .map(Lane::failure)
                    .orElse(null);
        });
    }

    /** False while this instance follows another and has asked for no transactions. A marker would ask for all. */
    public boolean hasLag() {
        try {
            return hub.latestRunning().run().role().isFed();
        } catch (RowcastException betweenStarts) {
            return true;
        }
    }

    /** Commits a marker, and returns once this instance's engine has had it. */
    public void awaitCapture() {
        Delivery delivery = hub.run().delivery();
        delivery.awaitCapture(Deadline.after(LONGEST_LAG));
        // A stop ends the wait too.
        delivery.requireCapture();
    }

    private static String nameOf(Lane lane, boolean withSecrets) {
        String id = lane.registration().id();
        return withSecrets || !(lane instanceof PulledLane)
                ? id
                : "stream/"
                        + HexFormat.of().formatHex(Sha256.prefix(id.getBytes(StandardCharsets.UTF_8), DIGEST_BYTES));
    }

    private static Listed listed(String id, Lane lane, Lane.Served served) {
        Registration registration = lane.registration();
        Tier tier = registration.tier();
        return new Listed(
                id,
                served.query(),
                tier,
                registration.reason(),
                tier == Tier.REREAD ? null : served.index(),
                lane.failure(),
                null,
                lane.waiting());
    }

    /** Keeps the lowest ids past one. */
    private static final class First {

        private final TreeMap<String, Supplier<Listed>> found = new TreeMap<>();
        private final String after;
        private final int limit;

        First(String after, int limit) {
            this.after = after;
            this.limit = limit;
        }

        void offer(String id, Supplier<Listed> listed) {
            if (id.compareTo(after) > 0 && (found.size() < limit || id.compareTo(found.lastKey()) < 0)) {
                found.put(id, listed);
                if (found.size() > limit) {
                    found.pollLastEntry();
                }
            }
        }
    }

    /** Describes the durable ones of one answer, which waits for a store that is down at most once. */
    private static final class Members {

        private final Run run;
        private final Durables durables;
        private boolean storeIsDown;

        Members(Durables durables) {
            Keeper keeper = durables.keeper();
            this.run = durables.run();
            this.durables = durables;
            this.storeIsDown = keeper != null && keeper.isStoreDown();
        }

        Listed listed(Member member) {
            Terms terms = member.terms();
            Serving serving = member.serving();
            Tier tier = serving == null ? null : serving.tier();
            return new Listed(
                    member.id(),
                    terms.query(),
                    tier,
                    serving == null ? null : serving.reason(),
                    tier == null || tier == Tier.REREAD ? null : run.planner().indexOf(terms.query(), terms.options()),
                    member.failure(),
                    new Listed.Stored(
                            terms.owner().name(),
                            terms.topic(),
                            member.isClaimed(),
                            member.isPaused(),
                            member.bytes(),
                            parked(member)),
                    null);
        }

        private @Nullable Long parked(Member member) {
            if (member.bytes() == 0) {
                return 0L;
            }
            try {
                if (!storeIsDown) {
                    return durables.store().ledger().extent(member.number()).parked();
                }
            } catch (StoreException e) {
                storeIsDown = true;
            }
            return null;
        }
    }
}
