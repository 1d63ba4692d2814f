package io.rowcast.spring.internal.ledger;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.delivery.BatchDelivery;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.delivery.Workers;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Takes a recipient through its batches: each change to the receiver of changes, then the batch to the receiver of batches.
 * Where it has both, the cursor's index is the batch's size between the two.
 */
final class ListenerClaim extends Claim<Decision> implements ListenerCourier {

    private static final Log LOG = LogFactory.getLog(ListenerClaim.class);

    private final Lineup lineup;
    private final boolean takesChanges;
    private final boolean takesBatches;
    private final boolean collapses;
    private final Attempts attempts;
    private final Parking parking;
    private volatile @Nullable Pause pause;
    private volatile boolean waitsForParked;

    /** The batches up to this one are not collapsed, so that delivery pauses at the one that fails. */
    private long singlyThrough;

    /** Whose sweep has begun. */
    private @Nullable Decision deciding;

    ListenerClaim(Depot depot, Workers workers, long subscription, Recipient recipient, Lineup lineup) {
        super(depot, workers, subscription, recipient.subscription());
        this.lineup = lineup;
        this.takesChanges = recipient.changes() != null;
        this.takesBatches = recipient.batches() != null;
        this.collapses = recipient.collapses();
        this.attempts = new Attempts(this, recipient.transaction());
        this.parking = new Parking(this, new Attempts(this, recipient.transaction()), this::deliveringParked);
    }

    @Override
    public long parkedCount() {
        return parking.count();
    }

    @Override
    public @Nullable Cursor pausedAt() {
        Pause current = pause;
        return current == null ? null : current.place();
    }

    @Override
    public CompletableFuture<Long> retry(Cursor place) {
        return decide(new Decision(false, place));
    }

    @Override
    public CompletableFuture<Long> retryAll() {
        return decide(new Decision(false, null));
    }

    @Override
    public CompletableFuture<Long> discard(Cursor place) {
        return decide(new Decision(true, place));
    }

    @Override
    public CompletableFuture<Long> discardAll() {
        return decide(new Decision(true, null));
    }

    @Override
    void load(Ledger.Extent extent) {
        deciding = null;
        waitsForParked = false;
        parking.load(extent.parked());
        if (!progress.reached().equals(pausedAt())) {
            pause = null;
        }
    }

    @Override
    void work() {
        while (parking.sweep()) {
            Decision decision = deciding;
            if (decision != null) {
                deciding = null;
                finish(decision);
            }
            deciding = nextRequest();
            if (deciding == null) {
                flow();
                return;
            }
            parking.carryOut(deciding);
        }
    }

    @Override
    @Nullable
    SubscriptionFailure holdUp() {
        Pause current = pause;
        SubscriptionFailure failure = current == null ? attempts.retrying() : current.failure();
        if (failure == null) {
            failure = parking.retrying();
        }
        long parked = parking.count();
        if (failure != null || parked == 0) {
            return failure;
        }
        return failure(
                "PARKED",
                (parked == 1 ? "1 change is" : parked + " changes are") + " parked until retried or discarded"
                        + (waitsForParked
                                ? ", and all later ones wait" + (takesChanges ? " behind a RESET" : "")
                                : ""));
    }

    @Override
    void lost() {
        pause = null;
        attempts.forget();
        parking.forget();
    }

    @Override
    boolean isCatchingUp() {
        return parking.isSweeping();
    }

    @Override
    void end() {}

    private CompletableFuture<Long> decide(Decision decision) {
        ask(decision);
        return decision.answer();
    }

    private void finish(Decision decision) {
        Cursor place = pausedAt();
        if (place != null && (decision.discards(place) || decision.retries(place))) {
            StoredBatch batch = at(pages.fetch(place.sequence()).get(place.sequence()));
            if (decision.discards(place)) {
                progress.reach(next(batch, place));
                LOG.warn("Subscription '" + id + "' has discarded " + name(batch, place));
            } else {
                step(batch, delivery(batch), true);
            }
            if (!progress.reached().equals(place)) {
                pause = null;
                progress.flush();
                decision.settled(place);
            }
        }
        answered(decision);
        decision.finish();
    }

    private void flow() {
        if (attempts.isPausing() || (waitsForParked && parking.count() > 0)) {
            return;
        }
        while (collapses && pause == null) {
            Collapsed several = collapse();
            if (several == null) {
                break;
            }
            if (!deliver(several) || !mayGoOn()) {
                return;
            }
        }
        Pages.Page page = null;
        for (long sequence = progress.reached().sequence(); pause == null && sequence <= lastSequence(); sequence++) {
            if (page == null || !page.has(sequence)) {
                page = pages.fetch(sequence);
            }
            StoredBatch batch = at(page.get(sequence));
            BatchDelivery delivery = delivery(batch);
            while (progress.reached().sequence() == sequence) {
                if (!step(batch, delivery, false)) {
                    return;
                }
                advanced();
                if (!mayGoOn()) {
                    return;
                }
            }
            if (collapses && sequence >= singlyThrough && sequence + 1 < lastSequence()) {
                wake();
                return;
            }
        }
    }

    private @Nullable Collapsed collapse() {
        Cursor place = progress.reached();
        return place.index() > 0
                        || place.sequence() <= singlyThrough
                        || place.sequence() >= lastSequence()
                        || parking.count() > 0
                ? null
                : Collapsed.of(
                        pages,
                        place.sequence(),
                        lastSequence(),
                        depot.settings().batchSize(),
                        lineup::isAsToday);
    }

    /** False if the task is to return. */
    private boolean deliver(Collapsed several) {
        BatchDelivery delivery = delivery(at(several.last()), several);
        Attempts.Outcome outcome = attempts.make(
                progress.reached(),
                caller -> delivery.whole(0, caller),
                new Move(Progress.afterBatch(several.sequence())),
                false);
        if (outcome == Attempts.Outcome.FAILED) {
            attempts.forget();
            singlyThrough = several.sequence();
        } else if (outcome == Attempts.Outcome.HANDLED) {
            advanced();
        }
        return outcome != Attempts.Outcome.LATER;
    }

    /** Deals with what is at the cursor, and says whether the cursor has moved. */
    private boolean step(StoredBatch batch, BatchDelivery delivery, boolean once) {
        Cursor place = progress.reached();
        Cursor next = next(batch, place);
        Change<Row> change = changeAt(batch, place);
        boolean reset = change != null && change.kind() == Change.Kind.RESET;
        // A listener for batches finds changes parked if it used to take changes.
        waitsForParked = parking.count() > 0 && (reset || !takesChanges);
        if (waitsForParked) {
            return false;
        }
        if (change != null && parking.holdsBack(change)) {
            parking.park(batch, place, next, null);
            return true;
        }
        Attempts.Delivering delivering = change == null
                ? caller -> delivery.whole(takesChanges ? 0 : place.index(), caller)
                : caller -> delivery.change(place.index(), caller);
        Attempts.Outcome outcome = attempts.make(place, delivering, new Move(next), once);
        if (outcome != Attempts.Outcome.FAILED) {
            return outcome == Attempts.Outcome.HANDLED;
        }
        if (change == null || reset || parking.isFull()) {
            pause(batch, place, change != null && !reset);
            return false;
        }
        attempts.forget();
        parking.park(batch, place, next, attempts.thrown());
        parking.report(attempts, change);
        return true;
    }

    private void pause(StoredBatch batch, Cursor place, boolean full) {
        SubscriptionFailure failure = failure(
                "PAUSED",
                attempts.cause() + (full ? ", and " + Parking.MAX_KEYS + " keys are parked already" : "")
                        + ". Delivery has paused at " + name(batch, place)
                        + " until that is retried or discarded, or the application starts again");
        pause = new Pause(place, failure);
        attempts.forget();
        depot.failures().report(failure, attempts.thrown());
    }

    /** Null where it is the whole batch's turn. */
    private @Nullable Change<Row> changeAt(StoredBatch batch, Cursor place) {
        return takesChanges && place.index() < batch.changes().size()
                ? batch.changes().get(place.index())
                : null;
    }

    private Cursor next(StoredBatch batch, Cursor place) {
        int steps = takesChanges ? batch.changes().size() + (takesBatches ? 1 : 0) : 0;
        return place.index() + 1 < steps
                ? new Cursor(place.sequence(), place.index() + 1)
                : Progress.afterBatch(place.sequence());
    }

    private String name(StoredBatch batch, Cursor place) {
        Change<Row> change = changeAt(batch, place);
        return change == null ? "batch " + place.sequence() : change.kind() + " " + change.id();
    }

    private BatchDelivery delivery(StoredBatch batch) {
        return delivery(batch, batch);
    }

    private BatchDelivery delivery(StoredBatch shape, ChangeBatch<Row> batch) {
        return new BatchDelivery(
                lineup.recipientOf(shape),
                batch,
                depot.failures(),
                depot.settings().telemetry());
    }

    private Attempts.Delivering deliveringParked(StoredBatch batch) {
        BatchDelivery delivery = delivery(batch);
        return takesChanges ? caller -> delivery.change(0, caller) : caller -> delivery.whole(0, caller);
    }

    private record Pause(Cursor place, SubscriptionFailure failure) {}

    /** What is at the cursor is acknowledged by moving the cursor. */
    private final class Move implements Attempts.Receipt {

        private final Cursor to;

        Move(Cursor to) {
            this.to = to;
        }

        @Override
        public void record() {
            progress.reach(to);
        }

        @Override
        public void write(Connection connection) throws SQLException {
            progress.write(connection, to);
        }

        @Override
        public void written() {
            progress.written(to);
        }

        @Override
        public boolean isStored() {
            return progress.read().equals(to);
        }
    }
}
