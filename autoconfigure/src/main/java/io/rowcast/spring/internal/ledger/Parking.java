package io.rowcast.spring.internal.ledger;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.BatchWriter;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.Ledger.Parked;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One subscription's parked changes. They are in the store, and only the digests of their keys are here. A sweep goes through
 * them in order, delivers each that nothing holds back any more, and so finds the keys anew. Only a courier's task uses it.
 */
final class Parking {

    static final int MAX_KEYS = 10_000;
    static final int PAGE = 32;

    private static final Log LOG = LogFactory.getLog(Parking.class);

    private final Claim<?> claim;
    private final Depot depot;
    private final Attempts attempts;
    private final Function<StoredBatch, Attempts.Delivering> delivering;
    private Set<String> keys = new HashSet<>();
    private final AtomicLong count = new AtomicLong();
    private volatile @Nullable Sweep sweep;

    /** @param delivering how to deliver a batch of one change */
    Parking(Claim<?> claim, Attempts attempts, Function<StoredBatch, Attempts.Delivering> delivering) {
        this.claim = claim;
        this.depot = claim.depot;
        this.attempts = attempts;
        this.delivering = delivering;
    }

    static void remove(Depot depot, long subscription, Cursor place, int bytes) {
        Progress.require(depot.ledger().unpark(subscription, place));
        depot.freed().freed(subscription, bytes);
    }

    /** Any thread may ask this, and the next two. */
    long count() {
        return count.get();
    }

    boolean isSweeping() {
        return sweep != null;
    }

    @Nullable
    SubscriptionFailure retrying() {
        return attempts.retrying();
    }

    void load(long parked) {
        count.set(parked);
        keys = new HashSet<>();
        sweep = parked == 0 ? null : new Sweep(null);
    }

    void forget() {
        load(0);
        attempts.forget();
    }

    /** Whether an earlier change to its key is parked. */
    boolean holdsBack(Change<Row> change) {
        return !keys.isEmpty() && keys.contains(KeyDigest.of(change.key()));
    }

    boolean isFull() {
        return keys.size() >= MAX_KEYS;
    }

    /** @param thrown null if it only waits behind another */
    void park(StoredBatch batch, Cursor place, Cursor next, @Nullable Throwable thrown) {
        BatchWriter writer = depot.format().batchWriter();
        writer.add(batch.only(place.index()), batch.sequence());
        byte[] payload = writer.toBytes();
        String key = KeyDigest.of(batch.changes().get(place.index()).key());
        String failure = thrown == null ? null : thrown.getClass().getName();
        claim.progress.park(new Parked(claim.subscription, place, key, payload, failure, Instant.now()), next);
        keys.add(key);
        count.incrementAndGet();
        depot.freed().freed(claim.subscription, -payload.length);
    }

    /** Begins a sweep. None may be under way. */
    void carryOut(Decision decision) {
        sweep = count() == 0 ? null : new Sweep(decision);
    }

    /** Goes on with the sweep, if there is one, and says whether it is over. */
    boolean sweep() {
        Sweep current = sweep;
        if (current == null) {
            return true;
        }
        if (attempts.isPausing()) {
            return false;
        }
        List<Parked> page;
        do {
            page = after(current.after, PAGE);
            for (Parked parked : page) {
                if (!visit(current, parked)) {
                    return false;
                }
                current.after = parked.place();
                if (!claim.mayGoOn()) {
                    return false;
                }
            }
        } while (page.size() == PAGE);
        keys = current.keys;
        count.set(current.kept);
        attempts.forget();
        sweep = null;
        return true;
    }

    private List<Parked> after(Cursor place, int limit) {
        return depot.read(() -> depot.ledger().parked(claim.subscription, place, limit));
    }

    /** False if it has to be visited again. */
    private boolean visit(Sweep current, Parked parked) {
        Decision decision = current.decision;
        Cursor place = parked.place();
        if (decision != null && decision.discards(place)) {
            remove(depot, claim.subscription, place, parked.payload().length);
            LOG.warn("Subscription '" + claim.id + "' has discarded parked change " + place.index() + " of batch "
                    + place.sequence());
            decision.settled(place);
            return true;
        }
        boolean hasFailed = parked.failure() != null;
        boolean due = !hasFailed || (decision != null && decision.retries(place));
        if (current.keys.contains(parked.key()) || !due) {
            if (current.kept == 0) {
                claim.at(claim.pages.open(parked));
            }
            current.keep(parked);
            return true;
        }
        StoredBatch batch = claim.at(claim.pages.open(parked));
        Attempts.Outcome outcome =
                attempts.make(place, delivering.apply(batch), new Removal(parked, current.after), hasFailed);
        if (outcome == Attempts.Outcome.FAILED) {
            Progress.require(depot.ledger()
                    .blame(
                            claim.subscription,
                            place,
                            attempts.thrown().getClass().getName()));
            current.keep(parked);
            report(attempts, batch.changes().get(0));
        } else if (outcome == Attempts.Outcome.HANDLED && decision != null) {
            decision.settled(place);
        }
        return outcome != Attempts.Outcome.LATER;
    }

    /** Tells the application that a change is parked for the last of these attempts. */
    void report(Attempts failed, Change<Row> change) {
        failed.forget();
        String message = failed.cause() + ". Change " + change.id()
                + " is parked, and later changes to its key wait, until it is retried or discarded";
        depot.failures().report(claim.failure("PARKED", message), failed.thrown());
    }

    /** One pass through the parked changes. */
    private static final class Sweep {

        final @Nullable Decision decision;
        final Set<String> keys = new HashSet<>();
        Cursor after = Progress.ORIGIN;
        long kept;

        Sweep(@Nullable Decision decision) {
            this.decision = decision;
        }

        void keep(Parked parked) {
            keys.add(parked.key());
            kept++;
        }
    }

    /** A parked change is acknowledged by removing it. */
    private final class Removal implements Attempts.Receipt {

        private final Parked parked;
        private final Cursor previous;

        Removal(Parked parked, Cursor previous) {
            this.parked = parked;
            this.previous = previous;
        }

        @Override
        public void record() {
            remove(depot, claim.subscription, parked.place(), parked.payload().length);
        }

        @Override
        public void write(Connection connection) throws SQLException {
            Progress.require(depot.ledger().unpark(connection, claim.subscription, parked.place()));
        }

        @Override
        public void written() {
            depot.freed().freed(claim.subscription, parked.payload().length);
        }

        @Override
        public boolean isStored() {
            return after(previous, 1).stream().noneMatch(next -> next.place().equals(parked.place()));
        }
    }
}
