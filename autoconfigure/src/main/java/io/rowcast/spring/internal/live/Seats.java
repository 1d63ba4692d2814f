package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * This instance's listeners, consumers and topics, each at its durable subscription. Thread-safe.
 *
 * <p>A query that the subscription has never had replaces the stored one at once. One that it has had before waits until no
 * instance has the stored one, so two versions that run side by side make one edit, whichever of them restarts.
 */
final class Seats {

    private static final Log LOG = LogFactory.getLog(Seats.class);
    private static final int MOST_NAMED = 20;

    private final Durables durables;
    private final Owner owner;
    private final Colleagues colleagues;
    private final Runnable onVacancy;
    private final Map<String, Seat> byId = new ConcurrentHashMap<>();
    private final Set<Seat> vacant = ConcurrentHashMap.newKeySet();
    private final Map<String, Member> foundAhead = new ConcurrentHashMap<>();

    Seats(Durables durables, Owner owner, Colleagues colleagues, Runnable onVacancy) {
        this.durables = durables;
        this.owner = owner;
        this.colleagues = colleagues;
        this.onVacancy = onVacancy;
    }

    /**
     * Returns once the subscription is stored, and no later commit can be missed.
     *
     * @param incarnation of the subscription that it had before a stop, without which it is refused; or null
     */
    Seat take(Wish wish, @Nullable String incarnation, Deadline deadline) {
        Seat seat = new Seat(wish, durables.fingerprint(wish.terms()));
        byId.compute(wish.id(), (id, taken) -> {
            // A topic has no consumer that could be robbed.
            if (taken != null && (taken.wish.isDeclared() || taken.wish.terms().topic() == null)) {
                throw Admissions.duplicate(id);
            }
            return seat;
        });
        seat.whenEnded(() -> forget(seat));
        try {
            if (!fill(seat, incarnation, deadline)) {
                throw new RowcastException("GAP", "the store no longer has it", null);
            }
            return seat;
        } catch (RuntimeException e) {
            seat.close();
            throw e;
        }
    }

    /** For a start. */
    void takeDeclared(List<Declared> declared) {
        List<String> made = new ArrayList<>();
        takeTogether(declared.stream().map(Declared::id).toList(), () -> {
            for (Declared one : declared) {
                Handle handle = durables.take(Wish.of(one), null, durables.run().deadline()).handle;
                if (handle != null && handle.isNew()) {
                    made.add(one.id());
                }
            }
        });
        if (!made.isEmpty()) {
            warnOfRenames(made);
        }
    }

    /** An instance that starts alone says what is no longer declared. Beside an older version, both would do the work. */
    private void warnOfRenames(List<String> made) {
        Set<String> own = new HashSet<>(colleagues.declaredIds());
        own.addAll(aliases().values());
        List<String> others = owner.page("", own.size() + MOST_NAMED, Set.of(Owner.Filter.DECLARED)).stream()
                .map(Member::id)
                .filter(id -> !own.contains(id))
                .limit(MOST_NAMED)
                .toList();
        if (!others.isEmpty()) {
            LOG.warn("This version adds the subscriptions " + made.subList(0, Math.min(made.size(), MOST_NAMED))
                    + " and no longer declares " + others + ". If one has been renamed without formerIds, both"
                    + " versions handle each change while they run, and its backlog stays under the old id");
        }
    }

    /** Runs a step that takes the seats with these ids, after a few requests for all in place of one for each. */
    void takeTogether(List<String> ids, Runnable taking) {
        try {
            owner.findAhead(ids).forEach(member -> foundAhead.put(member.id(), member));
            taking.run();
        } finally {
            ids.forEach(foundAhead::remove);
        }
    }

    boolean hasVacancies() {
        return !vacant.isEmpty();
    }

    /** One thread at a time. What fails is left for the next time. */
    void fillVacancies() {
        for (Seat seat : List.copyOf(vacant)) {
            Member former = seat.member;
            try {
                // A declared one is made again, and another has ended with its subscription.
                String incarnation = former == null || seat.wish.isDeclared() ? null : durables.incarnation(former);
                if (!seat.equals(byId.get(seat.wish.id()))
                        || !fill(seat, incarnation, durables.run().deadline())) {
                    seat.close();
                }
            } catch (RowcastException e) {
                if (!Review.isPassing(e) && !e.code().equals(seat.lastRefusal)) {
                    seat.lastRefusal = e.code();
                    LOG.warn("Subscription '" + seat.wish.id() + "' cannot be claimed again yet: " + e.getMessage());
                }
            }
        }
    }

    /** Whether one of them has this version of a stored subscription's query. */
    boolean has(String storedId, long fingerprint) {
        Seat seat = byId.get(storedId);
        return (seat != null && seat.fingerprint == fingerprint)
                || aliased().anyMatch(other -> other.isFor(storedId) && other.fingerprint == fingerprint);
    }

    /** The declared ones that are stored under another id, by their own. */
    Map<String, String> aliases() {
        return aliased()
                .collect(Collectors.toMap(
                        seat -> seat.wish.id(),
                        seat -> Objects.requireNonNull(seat.member).id()));
    }

    private Stream<Seat> aliased() {
        return colleagues.declaredIds().stream()
                .map(byId::get)
                .filter(seat ->
                        seat != null && seat.member != null && !seat.member.id().equals(seat.wish.id()));
    }

    /** False if the subscription of that incarnation is gone. */
    private boolean fill(Seat seat, @Nullable String incarnation, Deadline deadline) {
        Wish wish = seat.wish;
        while (true) {
            Member stored = locate(wish, deadline);
            if (incarnation != null
                    && (stored == null || !durables.incarnation(stored).equals(incarnation))) {
                return false;
            }
            if (stored != null && !wish.isDeclared() && isDeclared(stored, deadline)) {
                throw Admissions.duplicate(wish.id());
            }
            long seen = stored == null ? Owner.NONE : durables.fingerprint(stored.terms());
            if (stored != null && seen != seat.fingerprint && mustYield(seat, stored, seen, deadline)) {
                if (!seat.yields) {
                    LOG.info("Subscription '" + wish.id() + "' is left to the instances that have its edited query");
                }
                seat.member = stored;
                seat.yields = true;
                vacate(seat);
                return true;
            }
            Handle handle =
                    stored != null && seen == seat.fingerprint && needsNoChange(wish, stored, incarnation != null)
                            ? owner.join(wish, stored)
                            : owner.subscribe(wish, stored, seen, deadline);
            if (handle != null) {
                occupy(seat, handle);
                return true;
            }
            colleagues.errands().pause(deadline, "other instances keep editing subscription '" + wish.id() + "'");
        }
    }

    /** A renamed one keeps its stored id until an instance that declares the new one starts as its owner. */
    private @Nullable Member locate(Wish wish, Deadline deadline) {
        Member expected = foundAhead.remove(wish.id());
        Member stored = expected == null ? owner.find(wish.id(), deadline) : expected;
        for (Iterator<String> former = wish.formerIds().iterator(); stored == null && former.hasNext(); ) {
            stored = owner.find(former.next(), deadline);
        }
        if (stored == null && !wish.formerIds().isEmpty()) {
            // It may have been renamed between the two questions.
            stored = owner.find(wish.id(), deadline);
        }
        String successor = stored == null && wish.isDeclared() ? colleagues.successorOf(wish.id(), deadline) : null;
        return successor == null ? stored : owner.find(successor, deadline);
    }

    private boolean isDeclared(Member stored, Deadline deadline) {
        return stored.terms().owner() == Terms.Owner.DECLARATION && colleagues.declares(stored.id(), deadline);
    }

    private boolean mustYield(Seat seat, Member stored, long seen, Deadline deadline) {
        return (seat.member != null || stored.hasHad(seat.fingerprint))
                && colleagues.anyHas(stored.id(), seen, deadline);
    }

    /** One that is made at run time is authorised anew, unless it only goes on after a start, which has seen to that. */
    private boolean needsNoChange(Wish wish, Member stored, boolean goesOn) {
        return (wish.isDeclared() || (goesOn && !stored.wasRefused()))
                // An owner has just tried what it refuses.
                && (!stored.wasRefused() || durables.run().role().ownsShards())
                && stored.terms().owner() == wish.terms().owner()
                && stored.terms()
                        .options()
                        .audience()
                        .equals(wish.terms().options().audience());
    }

    private void occupy(Seat seat, Handle handle) {
        seat.member = handle.member();
        seat.handle = handle;
        seat.yields = false;
        vacant.remove(seat);
        handle.claim().whenRevoked(() -> {
            if (handle.claim().wasDisplaced() || seat.wish.isDeclared()) {
                seat.handle = null;
                vacate(seat);
                onVacancy.run();
            } else {
                seat.ended.complete(true);
            }
        });
        if (seat.ended.isDone()) {
            handle.revoke();
        }
    }

    private void vacate(Seat seat) {
        vacant.add(seat);
        if (seat.ended.isDone()) {
            forget(seat);
        }
    }

    private void forget(Seat seat) {
        byId.remove(seat.wish.id(), seat);
        vacant.remove(seat);
    }
}
