package io.rowcast.spring.internal.store;

/** The instance in whose name a ledger moves cursors. Thread-safe. */
public interface Claimant {

    /** Knows of no other, and holds what nobody has claimed. */
    Claimant NOBODY = new Claimant() {};

    default long id() {
        return 0;
    }

    /** Whether another may be running. Waits for nothing. */
    default boolean hasCompany() {
        return false;
    }

    /** Whether another one still holds its claims. It may ask the store. */
    default boolean isAlive(long other) {
        return false;
    }

    /** Stays the same only while no other instance can have taken this one for dead. Waits for nothing. */
    default long term() {
        return 0;
    }

    /** Whether it is about to give up all its claims in one step. */
    default boolean isLeaving() {
        return false;
    }

    /** Tells the others that a claim is free. Waits for nothing. */
    default void released(long subscription) {}
}
