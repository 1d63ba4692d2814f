package io.rowcast.spring.internal.ledger;

import io.rowcast.engine.Column;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Segment;
import java.util.List;

/**
 * Delivers the claimed subscriptions, from one start to one stop. Thread-safe. Claiming and {@code committed} neither wait
 * nor reach the store, so they may be called in the engine's turn. A subscription has one claim at a time, and may be claimed
 * before the store has heard of it.
 */
public final class Couriers {

    public Couriers(
            Ledger ledger,
            StoredFormat format,
            DeliverySettings settings,
            Threads threads,
            FailureReporter failures,
            Freed freed) {}

    /**
     * Delivers to a listener, to Spring events or to a consumer.
     *
     * @param columns those that the recipient's mapper was made for
     * @param editedAfter the last sequence that an earlier text of the query produced; 0 if there was none
     * @param declared false for one made at run time. Those have threads of their own
     */
    public ListenerCourier claim(
            long subscription, Recipient recipient, List<Column> columns, long editedAfter, boolean declared) {
        throw new UnsupportedOperationException();
    }

    /** Delivers to an outlet, which is closed with the courier. */
    public Courier claim(long subscription, String id, Outlet outlet) {
        throw new UnsupportedOperationException();
    }

    public Puller pull(long subscription, String id) {
        throw new UnsupportedOperationException();
    }

    /** Call after the store has committed it, for claimed and unclaimed subscriptions alike. */
    public void committed(Segment segment) {}

    /** The same, for segments that are no longer at hand. They are read back from the store. */
    public void committed(long subscription, long lastSequence) {}

    /** Whether this thread is calling a listener. */
    public boolean ownsCurrentThread() {
        return false;
    }

    /**
     * Goes on delivering until nothing is left or the deadline has passed, stores the acknowledgements, and interrupts the
     * calls that are under way. Close the store afterwards.
     */
    public void stop(Deadline deadline) {}

    /** Hears how a subscription's bytes in the store change, other than by a commit. */
    @FunctionalInterface
    public interface Freed {

        /**
         * Called on any thread, and perhaps after the subscription has been deleted.
         *
         * @param bytes negative when a change has been parked
         */
        void freed(long subscription, long bytes);
    }
}
