package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.engine.Registration;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.PulledLane;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Sha256;
import io.rowcast.spring.internal.store.StoreException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists subscriptions for an operator, also while capture has failed. It takes no turn. Thread-safe. */
public final class Inventory {

    /** What the stored ids of clients without a principal start with. Whoever knows one can read its subscription. */
    private static final String ANONYMOUS = "anonymous/";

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
        Durables durables = hub.latestRunning();
        First first = new First(after, limit);
        durables.run()
                .delivery()
                .lanes()
                .filter(lane -> !failing || lane.failure() != null)
                .forEach(lane -> {
                    Lane.Served served = lane.served();
                    if (served != null) {
                        String id = nameOf(lane, withSecrets);
                        first.offer(id, () -> listed(id, lane, served));
                    }
                });
        Keeper keeper = durables.keeper();
        if (keeper != null) {
            Members members = new Members(durables.run(), keeper);
            keeper.roster()
                    .all()
                    .filter(member -> (withSecrets || !isAnonymous(member)) && (!failing || member.failure() != null))
                    .forEach(member -> first.offer(member.id(), () -> members.listed(member)));
        }
        return first.found.values().stream().map(Supplier::get).toList();
    }

    /** Refuses unless a durable subscription has the id. */
    public Listed find(String id) {
        Durables durables = hub.latestRunning();
        Keeper keeper = durables.keeper();
        Member member = durables.find(id);
        if (keeper == null || member == null) {
            throw new RowcastException("UNKNOWN_SUBSCRIPTION", "no durable subscription has the id '" + id + "'", null);
        }
        return new Members(durables.run(), keeper).listed(member);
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

    private static boolean isAnonymous(Member member) {
        return member.terms().owner() == Terms.Owner.CLIENT && member.id().startsWith(ANONYMOUS);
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
        private final Keeper keeper;
        private boolean storeIsDown;

        Members(Run run, Keeper keeper) {
            this.run = run;
            this.keeper = keeper;
            this.storeIsDown = keeper.isStoreDown();
        }

        Listed listed(Member member) {
            Terms terms = member.terms();
            Registration registration = member.registration();
            Tier tier = registration == null ? null : registration.tier();
            return new Listed(
                    member.id(),
                    terms.query(),
                    tier,
                    registration == null ? null : registration.reason(),
                    tier == null || tier == Tier.REREAD ? null : run.planner().indexOf(terms.query(), terms.options()),
                    member.failure(),
                    new Listed.Stored(
                            terms.owner().name(),
                            terms.topic(),
                            member.claim() != null,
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
                    return keeper.store().ledger().extent(member.number()).parked();
                }
            } catch (StoreException e) {
                storeIsDown = true;
            }
            return null;
        }
    }
}
