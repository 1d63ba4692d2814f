package io.rowcast.spring.internal.source;

import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;

/** What an instance does among the others, from one start to one stop. Thread-safe. */
public interface Role {

    /** Of an instance that can have no others beside it. */
    Role SOLE = new Role() {};

    /** Whether it evaluates and stores durable subscriptions. A follower does neither. */
    default boolean ownsShards() {
        return true;
    }

    /** How long another instance may be silent before it counts as dead. */
    default Duration timeout() {
        return Duration.ofSeconds(10);
    }

    /** Whether another instance may be running. Waits for nothing. */
    default boolean hasCompany() {
        return false;
    }

    /**
     * Whether this start is about to be replaced, as when the instance has another role by now. A wait for another instance
     * must then end with an exception. Waits for nothing.
     */
    default boolean isSuperseded() {
        return false;
    }

    /**
     * Returns once the sink is sure to get every transaction that a later snapshot does not see. A follower is sent none
     * until it asks. Refuses with {@code UNAVAILABLE}.
     */
    default void demand(Deadline deadline) {}

    /** Takes back every {@link #demand} that has been met, so that the sink may miss transactions until the next. Does not wait. */
    default void relinquish() {}

    /** Whether the sink gets transactions without a further {@link #demand}. Waits for nothing. */
    default boolean isFed() {
        return true;
    }

    /**
     * Waits until the other instances can have all that the sink has taken. A position that was stored before then would be
     * a gap for them after a takeover.
     */
    default void beforeStoring() throws InterruptedException {}
}
