package io.rowcast.spring.internal.ledger;

import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.internal.setup.Deadline;
import org.jspecify.annotations.Nullable;

/** The delivery of one claimed subscription. Thread-safe. */
public interface Courier extends AutoCloseable {

    /** What holds up its delivery, or else that some of its changes are parked. */
    @Nullable
    SubscriptionFailure failure();

    /** How many changes are parked, or wait behind one that is. Does not ask the store. */
    default long parkedCount() {
        return 0;
    }

    /**
     * Waits until every batch through this one has been handled or parked, or the courier is closed. Says whether that came
     * in time. It also counts what another instance handles.
     */
    boolean awaitDelivered(long sequence, Deadline deadline) throws InterruptedException;

    /** Has it look for work, as when its subscription is {@linkplain Clearances#mayDeliver cleared} again. */
    void wake();

    /** Gives up the claim, without waiting. What is not acknowledged stays in the store for the next one. */
    @Override
    void close();
}
