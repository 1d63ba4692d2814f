package io.rowcast.spring.internal.ledger;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.delivery.Workers;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * What every courier does. At most one task works on it at a time, and gives its thread back after a short turn. When a task
 * fails for the store, the next one pauses and then reads from the store where things stand.
 *
 * @param <R> what can be asked of its task
 */
abstract class Claim<R extends Claim.Request> implements Courier {

    private static final Log LOG = LogFactory.getLog(Claim.class);
    private static final Duration TURN = Duration.ofMillis(50);
    private static final Duration OUT_OF_TOUCH = Duration.ofMillis(200);
    private static final int MAX_REQUESTS = 1000;

    final Depot depot;
    final long subscription;
    final String id;
    final Progress progress;
    final Pages pages;
    private final Tenure tenure;

    private final Workers workers;
    private final Backoff storeBackoff;
    private final AtomicLong lastSequence;
    private final AtomicReference<@Nullable RuntimeException> choreFailure = new AtomicReference<>();
    private final CompletableFuture<Boolean> flushed = new CompletableFuture<>();
    private final CompletableFuture<Boolean> retired = new CompletableFuture<>();
    private volatile @Nullable SubscriptionFailure trouble;
    private volatile String position = "";
    private volatile boolean closed;

    // Guarded by this. The first request stays until it is answered.
    private final Queue<R> requests = new ArrayDeque<>(0);
    private boolean started;
    private boolean scheduled;
    private boolean running;
    private boolean wanted;
    private boolean newRequest;
    private long undelivered;

    // Only the task uses these.
    private boolean loaded;
    private Deadline turn = Deadline.after(Duration.ZERO);

    Claim(Depot depot, Workers workers, long subscription, String id) {
        this.depot = depot;
        this.workers = workers;
        this.subscription = subscription;
        this.id = id;
        this.storeBackoff = new Backoff(depot.settings(), this::wakeAfter);
        this.lastSequence = new AtomicLong(depot.clearances().discardedThrough(subscription));
        this.progress = new Progress(depot, subscription, Progress.afterBatch(lastSequence.get()), failure -> {
            choreFailure.set(failure);
            wake();
        });
        this.tenure = new Tenure(depot, subscription, this::wake);
        this.pages = new Pages(depot, subscription, id, progress::opened);
    }

    /** Forgets what it had assumed about the store. The cursor has just been read. */
    abstract void load(Ledger.Extent extent);

    /** Does what can be done now, for as long as {@link #mayGoOn} allows. */
    abstract void work();

    /** Its own failure, beside the store's. */
    abstract @Nullable SubscriptionFailure holdUp();

    /** Called once, when it is closed and no task runs. */
    abstract void end();

    /** Whether only one instance at a time may deliver it. */
    boolean isExclusive() {
        return true;
    }

    /** Another instance has the claim. It is loaded again if that passes back. */
    void lost() {}

    /** Called when the store has begun to fail, or works again. */
    void troubleChanged() {}

    /** Whether it has work under way that a stop should wait for, though no task runs. */
    boolean isWaitingForOthers() {
        return false;
    }

    /** Whether its task must do nothing for now. It is woken when that is over. */
    boolean isHeld() {
        return !depot.clearances().mayDeliver(subscription);
    }

    /** Whether changes from before its cursor are still on their way. */
    boolean isCatchingUp() {
        return false;
    }

    @Override
    public final @Nullable SubscriptionFailure failure() {
        SubscriptionFailure failure = trouble;
        return failure == null ? holdUp() : failure;
    }

    @Override
    public final boolean awaitDelivered(long sequence, Deadline deadline) throws InterruptedException {
        BooleanSupplier delivered =
                () -> sequence < 1 || (undelivered > sequence && requests.isEmpty() && !isCatchingUp());
        while (await(() -> isStandingBy() || delivered.getAsBoolean(), deadline)) {
            if (closed
                    || (isStandingBy()
                            ? isDeliveredElsewhere(sequence)
                            : await(delivered, Deadline.after(Duration.ZERO)))) {
                return true;
            }
            if (!deadline.pause(TURN)) {
                break;
            }
        }
        return false;
    }

    /** Has it ask the store again whose the claim is. */
    final void contend(boolean evenIfHeld) {
        if (isExclusive() && (evenIfHeld || !tenure.isHeld())) {
            tenure.doubt();
            wake();
        }
    }

    final boolean isStandingBy() {
        return tenure.isRefused();
    }

    @Override
    public final void close() {
        boolean idle;
        boolean free;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            idle = !running;
            free = started;
            notifyAll();
        }
        progress.close();
        refuseRequests("it has been closed, or Rowcast has stopped");
        if (idle) {
            end();
            if (free) {
                retire();
            }
        } else {
            tidyThen(flushed, () -> {});
        }
    }

    /** Called once, when the subscription's previous claim has retired. */
    final void start() {
        boolean over;
        synchronized (this) {
            started = true;
            over = closed;
            wake();
        }
        if (over) {
            retire();
        }
    }

    /** Done once it is closed, and what was acknowledged until then is in the store or has failed to get there. */
    final CompletableFuture<Boolean> flushed() {
        return flushed;
    }

    /** The same, including the call that was under way. */
    final CompletableFuture<Boolean> retired() {
        return retired;
    }

    /** Waits until it has nothing to do, or only something to retry. */
    final void drain(Deadline deadline) throws InterruptedException {
        await(() -> !scheduled && !tenure.isBidding() && (trouble != null || !isWaitingForOthers()), deadline);
    }

    final void committed(long sequence) {
        lastSequence.accumulateAndGet(sequence, Math::max);
        wake();
    }

    final long lastSequence() {
        return lastSequence.get();
    }

    final boolean isClosed() {
        return closed;
    }

    @Override
    public final synchronized void wake() {
        wanted = true;
        if (started && !scheduled && !closed) {
            scheduled = true;
            workers.run(this::run);
        }
    }

    final void wakeAfter(Duration pause) {
        depot.chores().after(pause, this::wake);
    }

    /** False when the task must return. If its turn is over, it gets another. */
    final boolean mayGoOn() {
        if (closed || choreFailure.get() != null || isHeld()) {
            return false;
        }
        if (turn.hasPassed() || (isExclusive() && !tenure.isSettled())) {
            wake();
            return false;
        }
        return true;
    }

    /** Notes the batch in hand, which failures then name. */
    final StoredBatch at(StoredBatch batch) {
        position = batch.position();
        return batch;
    }

    final String position() {
        return position;
    }

    final SubscriptionFailure failure(String code, String message) {
        return new SubscriptionFailure(id, code, message, position);
    }

    /** The store works, and somebody may be waiting for what has just been done. */
    final void advanced() {
        storeBackoff.reset();
        if (trouble != null) {
            trouble = null;
            troubleChanged();
        }
        synchronized (this) {
            undelivered = progress.reached().sequence();
            notifyAll();
        }
    }

    final void ask(R request) {
        RowcastException refusal;
        synchronized (this) {
            if (!closed && requests.size() < MAX_REQUESTS) {
                requests.add(request);
                newRequest = true;
                wake();
                return;
            }
            refusal = closed
                    ? unavailable("it has been closed, or Rowcast has stopped")
                    : new RowcastException(
                            "LIMIT_EXCEEDED",
                            MAX_REQUESTS + " requests already wait for subscription '" + id + "'",
                            null);
        }
        request.answer().completeExceptionally(refusal);
    }

    final synchronized @Nullable R nextRequest() {
        return requests.peek();
    }

    final synchronized void answered(R request) {
        requests.remove(request);
    }

    private boolean await(BooleanSupplier condition, Deadline deadline) throws InterruptedException {
        return deadline.await(this, () -> closed || condition.getAsBoolean());
    }

    private boolean isDeliveredElsewhere(long sequence) {
        try {
            return progress.hasPassed(sequence);
        } catch (StoreException e) {
            return false;
        }
    }

    private void run() {
        boolean asked;
        synchronized (this) {
            if (closed) {
                return;
            }
            running = true;
            wanted = false;
            asked = newRequest;
            newRequest = false;
        }
        try {
            takeTurn(asked);
        } catch (RuntimeException | Error e) {
            stumble(e);
        } finally {
            finishTurn();
        }
    }

    private void takeTurn(boolean asked) {
        if (!tenure.answered().isDone()) {
            return;
        }
        RuntimeException failure = choreFailure.getAndSet(null);
        if (storeBackoff.isPausing() && !asked) {
            return;
        }
        if (failure != null) {
            tenure.doubt();
        }
        Ledger.Award award = isExclusive() ? tenure.settle(failure != null || storeBackoff.failures() > 0) : null;
        if (isExclusive() && (award == null || !holdsClaim(award.taking()))) {
            return;
        }
        if (failure != null && loaded) {
            throw failure;
        }
        if (isExclusive() && !tenure.isSettled()) {
            // Out of touch with the others, no answer of the store's lasts.
            wakeAfter(OUT_OF_TOUCH);
            return;
        }
        if (!loaded) {
            Ledger.Extent extent = progress.load(award);
            long known = depot.clearances().knownThrough(subscription);
            lastSequence.accumulateAndGet(Math.min(extent.lastSequence(), known), Math::max);
            load(extent);
            loaded = true;
        }
        turn = Deadline.after(TURN);
        if (!isHeld()) {
            work();
        }
        advanced();
    }

    private boolean holdsClaim(Ledger.Taking taking) {
        if (taking != Ledger.Taking.KEPT) {
            loaded = false;
        }
        if (taking != Ledger.Taking.REFUSED) {
            return true;
        }
        progress.abandon();
        lost();
        advanced();
        refuseRequests("another instance delivers it");
        return false;
    }

    private void finishTurn() {
        boolean over;
        synchronized (this) {
            running = false;
            scheduled = false;
            over = closed;
            if (wanted) {
                wake();
            }
            notifyAll();
        }
        if (over) {
            end();
            retire();
        }
    }

    private void stumble(Throwable thrown) {
        loaded = false;
        tenure.doubt();
        if (closed) {
            return;
        }
        storeBackoff.fail();
        if (storeBackoff.failures() == 1 && tenure.mayExplain(thrown)) {
            return;
        }
        SubscriptionFailure failure = thrown instanceof RowcastException refusal
                ? failure(refusal.code(), refusal.detail())
                : failure("STORE_UNAVAILABLE", "delivery waits, and loses nothing: " + describe(thrown));
        boolean first = trouble == null;
        trouble = failure;
        refuseRequests(failure.message());
        if (first) {
            troubleChanged();
            depot.failures().report(failure, thrown);
        }
    }

    private static boolean isConflict(Throwable thrown) {
        return thrown instanceof StoreException refusal && refusal.kind() == StoreException.Kind.CONFLICT;
    }

    private static String describe(Throwable thrown) {
        return thrown instanceof StoreException
                ? String.valueOf(thrown.getMessage())
                : "acknowledging failed with " + thrown.getClass().getName();
    }

    private void refuseRequests(String reason) {
        List<R> refused;
        synchronized (this) {
            refused = List.copyOf(requests);
            requests.clear();
        }
        refused.forEach(request -> request.answer().completeExceptionally(unavailable(reason)));
    }

    private RowcastException unavailable(String reason) {
        return new RowcastException("UNAVAILABLE", "subscription '" + id + "': " + reason, null);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A bid never fails.
    private void retire() {
        // A bid that is on its way would take the claim again.
        tenure.answered().thenRun(() -> tidyThen(retired, tenure::release));
    }

    private void tidyThen(CompletableFuture<Boolean> done, Runnable last) {
        depot.chores().run(() -> {
            try {
                progress.tidy();
            } catch (RuntimeException e) {
                // A deleted subscription has no cursor left to move, and a new owner delivers from its own.
                if (!isConflict(e)) {
                    LOG.warn(
                            "The last acknowledgements of subscription '" + id + "' may not have been stored. If so,"
                                    + " their changes are delivered again",
                            FailureReporter.loggable(e));
                }
            } finally {
                depot.segments().forget(subscription, Long.MAX_VALUE);
                last.run();
                flushed.complete(true);
                done.complete(true);
            }
        });
    }

    /** Something that another thread has asked for. */
    interface Request {

        CompletableFuture<?> answer();
    }
}
