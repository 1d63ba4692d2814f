package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.ledger.ListenerCourier;
import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Ledger;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What an operator wants a subscription's claimant to do with parked changes.
 *
 * @param only null for all of them, and for a batch at which it has paused
 */
record Ruling(boolean discards, Ledger.@Nullable Cursor only) {

    static Ruling read(Letter in) {
        return new Ruling(in.flag(), in.flag() ? new Ledger.Cursor(in.number(), (int) in.number()) : null);
    }

    static RowcastException notClaimed(String id) {
        return new RowcastException(
                "NOT_CLAIMED", "no listener or consumer has claimed subscription '" + id + "'", null);
    }

    Letter writeTo(Letter out) {
        out.put(discards).put(only != null);
        return only == null ? out : out.put(only.sequence()).put(only.index());
    }

    /** Returns how many were delivered or discarded. */
    long carryOut(String id, @Nullable Claim claim, Deadline deadline) {
        if (claim == null || !(claim.courier() instanceof ListenerCourier courier)) {
            throw notClaimed(id);
        }
        CompletableFuture<Long> outcome;
        if (only == null) {
            outcome = discards ? courier.discardAll() : courier.retryAll();
        } else {
            outcome = discards ? courier.discard(only) : courier.retry(only);
        }
        return Waits.until(deadline, outcome, () -> stillAtWork(id));
    }

    static RowcastException stillAtWork(String id) {
        return new RowcastException(
                "TIMEOUT",
                "subscription '" + id + "' is still at work after rowcast.reads.start-timeout, and goes on with it",
                null);
    }
}
