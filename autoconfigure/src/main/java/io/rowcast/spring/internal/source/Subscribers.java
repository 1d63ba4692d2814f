package io.rowcast.spring.internal.source;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SetupException;
import java.time.Duration;
import java.util.Set;

/** All that follows the source: the engine with its subscriptions, and delivery. It can start again after a stop. */
public interface Subscribers {

    /** Whether the application declares no subscription. Needs no database. */
    boolean isEmpty();

    /** Compiles every declared subscription, before the database is prepared. A wrong one fails the start. */
    TableNeeds plan(SourceDatabase database);

    /** The tables that have gone since the last start, and whose readers the plan of a restart has set aside. */
    default Set<Table> absentTables() {
        return Set.of();
    }

    /** Adds to a failed set-up what the start would ask of the DBA next, so that one script does. */
    default SetupException completed(SetupException failure, SourceDatabase database) {
        return failure;
    }

    /** Registers what was planned and starts delivery. The slot exists, and the source has not started yet. */
    void start(Capture capture);

    /** The source has started. Returns once the starts that wait for it are over, or have been given up on. */
    default void awaitStarts() {}

    /** Whether a store holds a position, or may. Asked before the stop of a failed start, which then keeps a new slot. */
    default boolean storesPosition() {
        return false;
    }

    /** Says whether the stops and starts that follow are capture's own, and not the application's. On any thread. */
    default void restartIs(Restart state) {}

    /** Where the source sends transactions, between a start and a stop. */
    TransactionSink sink();

    /**
     * May follow a plan that never started. Takes no more transactions and lets listeners finish what is queued, for at most this long; then interrupts and
     * abandons them. What they did not finish is never released.
     */
    void stop(Duration timeout);

    /** How far capture has come with starting again by itself. */
    enum Restart {
        NONE,
        UNDER_WAY,
        /** An attempt has failed, so it may take long. */
        DELAYED
    }
}
