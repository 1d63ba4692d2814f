package io.rowcast.spring.internal.delivery;

import io.rowcast.engine.SubscriptionEngine;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a transaction in the slot until the reads that it may have caused are over: a change that waits in the engine for a
 * missing cell is in no backlog yet. Holding one holds all after it, so two tickets are enough. For the engine's turn.
 */
final class ReadHolds {

    private static final Duration LOOK_AGAIN = Duration.ofMillis(500);

    private final Turns turns;
    private final Lanes lanes;
    private final Ticker ticker;
    private boolean needed;
    private ReleaseOrder.@Nullable Ticket oldest;
    private ReleaseOrder.@Nullable Ticket next;

    ReadHolds(Turns turns, Lanes lanes, Ticker ticker) {
        this.turns = turns;
        this.lanes = lanes;
        this.ticker = ticker;
    }

    /** There is a subscription that only the slot can give a change again. */
    void need() {
        needed = true;
    }

    void hold(SubscriptionEngine engine, ReleaseOrder.Ticket ticket) {
        if (needed && next == null) {
            ticket.hold();
            next = ticket;
            if (oldest == null) {
                advance(engine);
            }
        }
    }

    /** The transaction that the changes which a read brings must hold. */
    ReleaseOrder.@Nullable Ticket oldest() {
        return oldest;
    }

    private void advance(SubscriptionEngine engine) {
        if (oldest != null) {
            oldest.done();
        }
        oldest = next;
        next = null;
        if (oldest != null) {
            awaitReads(engine);
        }
    }

    private void awaitReads(SubscriptionEngine engine) {
        engine.afterWantedReads(() -> turns.defer(later -> unlessRowsAreOwed(later, this::advance)));
    }

    /** For the engine a read that has failed is over, though its rows have not come. */
    private void unlessRowsAreOwed(SubscriptionEngine engine, Consumer<SubscriptionEngine> step) {
        if (lanes.anyIsOwedRows()) {
            ticker.after(LOOK_AGAIN, () -> turns.run(later -> unlessRowsAreOwed(later, this::awaitReads)));
        } else {
            step.accept(engine);
        }
    }
}
