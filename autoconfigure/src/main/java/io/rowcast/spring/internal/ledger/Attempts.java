package io.rowcast.spring.internal.ledger;

import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.internal.delivery.BatchDelivery;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.delivery.ListenerTransaction;
import io.rowcast.spring.internal.mapping.RowMappingException;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.database.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls a listener with one change or batch at a time, and counts how often that has failed. Only a courier's task uses it. */
final class Attempts {

    private final Claim<?> claim;
    private final @Nullable ListenerTransaction transaction;
    private final Backoff backoff;
    private volatile @Nullable SubscriptionFailure retrying;
    private Cursor place = Progress.ORIGIN;
    private int counted;
    private @Nullable Throwable lastThrown;

    // Of the attempt that is under way.
    private Stage stage = Stage.MAPPING;
    private @Nullable Throwable tolerated;

    Attempts(Claim<?> claim, @Nullable ListenerTransaction transaction) {
        this.claim = claim;
        this.transaction = transaction;
        this.backoff = new Backoff(claim.depot.settings(), claim::wakeAfter);
    }

    /** Any thread may ask. */
    @Nullable
    SubscriptionFailure retrying() {
        return retrying;
    }

    /** What the last attempt threw, after {@link Outcome#FAILED}. */
    Throwable thrown() {
        return Objects.requireNonNull(lastThrown);
    }

    /** The same in words, without row values. */
    String cause() {
        return thrown() instanceof RowMappingException mapping
                ? String.valueOf(mapping.getMessage())
                : "the listener threw " + thrown().getClass().getName();
    }

    /** Whether the next attempt must wait. The task is woken when it is due. */
    boolean isPausing() {
        return backoff.isPausing();
    }

    /**
     * Makes an attempt. Throws if the store fails, which counts for nothing.
     *
     * @param once whether an operator asked for it, who gets only one
     */
    Outcome make(Cursor at, Delivering delivering, Receipt receipt, boolean once) {
        if (once || !at.equals(place)) {
            forget();
            place = at;
        }
        stage = Stage.MAPPING;
        tolerated = null;
        Throwable thrown = attempt(delivering, receipt);
        if (thrown != null) {
            return failed(thrown, receipt, once);
        }
        if (stage == Stage.LEFT_OUT) {
            return Outcome.LATER;
        }
        forget();
        if (transaction != null && stage == Stage.CALLED) {
            receipt.written();
        } else {
            receipt.record();
        }
        if (tolerated != null) {
            reportCommitted(tolerated, "which its noRollbackFor names");
        }
        return Outcome.HANDLED;
    }

    void forget() {
        retrying = null;
        counted = 0;
        backoff.reset();
    }

    private @Nullable Throwable attempt(Delivering delivering, Receipt receipt) {
        try {
            delivering.through(call -> surround(call, receipt));
            return null;
        } catch (Throwable thrown) {
            return thrown;
        } finally {
            // A flag that the listener left set would fail the next call, and close an embedded store's file.
            Thread.interrupted();
        }
    }

    private void surround(BatchDelivery.Call call, Receipt receipt) throws Throwable {
        if (claim.isClosed()) {
            stage = Stage.LEFT_OUT;
        } else if (transaction == null) {
            stage = Stage.CALLED;
            call.make();
        } else {
            stage = Stage.OPENING;
            claim.progress.flush();
            transaction.run(receipt::write, () -> callInside(transaction, call));
        }
    }

    private void callInside(ListenerTransaction open, BatchDelivery.Call call) throws Throwable {
        stage = Stage.CALLED;
        try {
            call.make();
        } catch (Throwable thrown) {
            // A stop's interrupt is no outcome of the listener's.
            if (claim.isClosed() || !open.commitsDespite(thrown)) {
                throw thrown;
            }
            tolerated = thrown;
        }
    }

    private Outcome failed(Throwable thrown, Receipt receipt, boolean once) {
        if (claim.isClosed()) {
            return Outcome.LATER;
        }
        if (stage == Stage.OPENING) {
            throw thrown instanceof StoreException refusal
                    ? refusal
                    : new StoreException(
                            StoreException.Kind.UNAVAILABLE,
                            "the listener's transaction did not begin ("
                                    + thrown.getClass().getName() + ")",
                            thrown);
        }
        // Also asked without a transaction: while the store does not answer, the listener is not to blame.
        if (receipt.isStored() && transaction != null) {
            forget();
            receipt.written();
            reportCommitted(thrown, "after its transaction had committed");
            return Outcome.HANDLED;
        }
        if (thrown instanceof RowMappingException) {
            lastThrown = thrown;
            claim.depot.failures().report(claim.failure("ROW_NOT_MAPPED", cause()));
            return Outcome.FAILED;
        }
        boolean outage = Outages.isOutage(thrown);
        counted += outage ? 0 : 1;
        if (once || (!outage && counted >= claim.depot.settings().maxAttempts())) {
            lastThrown = thrown;
            return Outcome.FAILED;
        }
        Duration pause = backoff.fail();
        SubscriptionFailure failure =
                FailureReporter.retry(claim.id, claim.position(), thrown, backoff.failures(), pause);
        retrying = failure;
        claim.depot.failures().report(failure, thrown);
        return Outcome.LATER;
    }

    private void reportCommitted(Throwable thrown, String when) {
        String message = "the listener threw " + thrown.getClass().getName() + " " + when
                + ". Its writes stand, and it is not called again";
        claim.depot.failures().report(claim.failure("LISTENER_FAILED", message), thrown);
    }

    /** What became of an attempt. */
    enum Outcome {
        /** It is acknowledged. */
        HANDLED,
        /** The task is woken for the next attempt, unless the courier is closed. */
        LATER,
        /** There is to be no further attempt. */
        FAILED
    }

    private enum Stage {
        MAPPING,
        LEFT_OUT,
        OPENING,
        CALLED
    }

    /** Maps a change or a batch, and has the caller hand it over. */
    @FunctionalInterface
    interface Delivering {

        void through(BatchDelivery.Caller caller) throws Throwable;
    }

    /** How the store learns that a call has been made. */
    interface Receipt {

        /** Outside any transaction. */
        void record();

        /** In the listener's transaction. Throws if the store does not match. */
        void write(Connection connection) throws SQLException;

        /** That transaction has committed. */
        void written();

        /** Asks the store. */
        boolean isStored();
    }
}
