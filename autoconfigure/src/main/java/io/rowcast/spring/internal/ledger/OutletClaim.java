package io.rowcast.spring.internal.ledger;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.delivery.Workers;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Keeps a window of batches on their way to an outlet, and moves the cursor as they are acknowledged, in order. */
final class OutletClaim extends Claim<Claim.Request> {

    /** Nothing more is sent while this many changes are unacknowledged. */
    static final int WINDOW = 5000;

    private static final Duration OVERDUE = Duration.ofSeconds(10);
    private static final Log LOG = LogFactory.getLog(OutletClaim.class);

    private final Outlet outlet;
    private final Backoff backoff;
    private final Deque<Sent> window = new ConcurrentLinkedDeque<>();
    private volatile @Nullable SubscriptionFailure failing;
    private volatile @Nullable Deadline sending;

    /** A listener had this subscription before, and parked changes. They are older than all others, and go first. */
    private volatile boolean hasParked;

    private volatile boolean broken;
    private int unacknowledged;
    private Cursor next = Progress.ORIGIN;

    OutletClaim(Depot depot, Workers workers, long subscription, String id, Outlet outlet) {
        super(depot, workers, subscription, id);
        this.outlet = outlet;
        this.backoff = new Backoff(depot.settings(), this::wakeAfter);
    }

    @Override
    void load(Ledger.Extent extent) {
        hasParked = extent.parked() > 0;
        goBack();
    }

    @Override
    void work() {
        collect();
        if (backoff.isPausing()) {
            return;
        }
        if (hasParked && window.isEmpty()) {
            sendParked();
        }
        Pages.Page page = null;
        while (!hasParked && !broken && unacknowledged < WINDOW && next.sequence() <= lastSequence() && mayGoOn()) {
            if (page == null || !page.has(next.sequence())) {
                page = pages.fetch(next.sequence());
            }
            Cursor after = Progress.afterBatch(next.sequence());
            long sequence = next.sequence();
            // Another instance may have had the claim in between.
            Runnable requireClaim = () -> Progress.require(isClaimedInStore() && !progress.hasPassed(sequence));
            send(page.get(sequence), next.index(), requireClaim, () -> progress.reach(after));
            next = after;
        }
    }

    @Override
    @Nullable
    SubscriptionFailure holdUp() {
        SubscriptionFailure failure = failing;
        Sent oldest = window.peek();
        Deadline due = oldest == null ? sending : oldest.due();
        return failure == null && due != null && due.hasPassed()
                ? failure(
                        "OUTLET_FAILED",
                        "its destination has acknowledged nothing for over " + OVERDUE.toSeconds() + " s")
                : failure;
    }

    @Override
    boolean isWaitingForOthers() {
        return !window.isEmpty() && holdUp() == null;
    }

    @Override
    boolean isCatchingUp() {
        return hasParked;
    }

    @Override
    void lost() {
        failing = null;
        goBack();
    }

    @Override
    void end() {
        window.clear();
        try {
            outlet.close();
        } catch (RuntimeException e) {
            LOG.warn("The destination of subscription '" + id + "' did not close", FailureReporter.loggable(e));
        }
    }

    private void sendParked() {
        List<Ledger.Parked> parked =
                depot.read(() -> depot.ledger().parked(subscription, Progress.ORIGIN, Parking.PAGE));
        hasParked = !parked.isEmpty();
        for (Ledger.Parked change : parked) {
            Cursor place = change.place();
            int bytes = change.payload().length;
            if (!broken) {
                send(
                        pages.open(change),
                        0,
                        () -> Progress.require(isClaimedInStore()),
                        () -> Parking.remove(depot, subscription, place, bytes));
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task takes the outcome from the window.
    private void send(StoredBatch batch, int from, Runnable requireClaim, Runnable acknowledge) {
        Deadline due = Deadline.after(OVERDUE);
        sending = due;
        CompletableFuture<?> outcome;
        try {
            outcome = depot.settings().telemetry().send(at(batch), from, () -> outlet.send(batch, from, requireClaim));
        } finally {
            sending = null;
        }
        Sent sent = new Sent(outcome, Math.max(1, batch.changes().size() - from), due, acknowledge);
        window.add(sent);
        unacknowledged += sent.changes();
        outcome.whenComplete((result, failure) -> {
            if (failure != null && window.contains(sent)) {
                broken = true;
            }
            wake();
        });
    }

    private void collect() {
        for (Sent sent = window.peek(); sent != null && sent.outcome().isDone(); sent = window.peek()) {
            try {
                sent.outcome().join();
            } catch (CompletionException | CancellationException e) {
                if (e.getCause() instanceof StoreException ofClaim) {
                    window.clear();
                    throw ofClaim;
                }
                fail(e instanceof CompletionException && e.getCause() != null ? e.getCause() : e);
                return;
            }
            failing = null;
            backoff.reset();
            sent.acknowledge().run();
            window.remove();
            unacknowledged -= sent.changes();
        }
        if (window.isEmpty()) {
            broken = false;
        }
    }

    private void fail(Throwable thrown) {
        goBack();
        Duration pause = backoff.fail();
        String cause = thrown instanceof RowcastException refusal
                ? refusal.detail()
                : "its destination failed with "
                        + NestedExceptionUtils.getMostSpecificCause(thrown)
                                .getClass()
                                .getName();
        SubscriptionFailure failure = failure(
                "OUTLET_FAILED",
                cause + " on attempt " + backoff.failures() + "; sending again in " + pause.toMillis() + " ms");
        failing = failure;
        depot.failures().report(failure, thrown);
    }

    private boolean isClaimedInStore() {
        return depot.read(() -> depot.ledger().claimant(subscription))
                == depot.claimant().id();
    }

    private void goBack() {
        window.clear();
        outlet.rewind();
        unacknowledged = 0;
        broken = false;
        next = progress.reached();
    }

    private record Sent(CompletableFuture<?> outcome, int changes, Deadline due, Runnable acknowledge) {}
}
