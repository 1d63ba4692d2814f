package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import java.util.List;
import org.springframework.data.domain.Limit;

/** Removes the rows of deleted subscriptions, a little at a time. One thread uses it. */
final class Sweeper {

    private static final Limit SUBSCRIPTIONS = Limit.of(100);
    private static final Limit ROWS = Limit.of(500);

    private final StoreUnit unit;
    private final String source;
    private long after = Long.MIN_VALUE;
    private boolean skipped;

    Sweeper(StoreUnit unit, String source) {
        this.unit = unit;
        this.source = source;
    }

    Outcome sweepSome() {
        List<Long> page =
                unit.transaction(Access.READ, connection -> unit.removals.after(source, after, SUBSCRIPTIONS));
        if (page.isEmpty()) {
            // A pass from the start, because a lower number may have been deleted meanwhile.
            Outcome outcome = after == Long.MIN_VALUE ? Outcome.DONE : skipped ? Outcome.BLOCKED : Outcome.MORE;
            after = Long.MIN_VALUE;
            skipped = false;
            return outcome;
        }
        for (long subscription : page) {
            try {
                if (!unit.transaction(Access.WRITE, connection -> sweep(subscription))) {
                    break;
                }
            } catch (StoreException e) {
                if (!Failures.isContention(e)) {
                    throw e;
                }
                // Its listener's transaction is still open.
                skipped = true;
            }
            after = subscription;
        }
        return Outcome.MORE;
    }

    /** True if nothing of it is left. */
    private boolean sweep(long subscription) {
        List<SegmentRows.Size> segments = unit.segments.sizes(source, subscription, 0, Long.MAX_VALUE, ROWS);
        if (!segments.isEmpty()) {
            unit.segments.delete(
                    source, subscription, 0, segments.get(segments.size() - 1).lastSequence());
            return false;
        }
        // First, so that nothing more can be parked.
        unit.cursors.delete(source, subscription);
        List<Long> parked = unit.parked.sequences(source, subscription, ROWS);
        if (!parked.isEmpty()) {
            unit.parked.deleteThrough(source, subscription, parked.get(parked.size() - 1));
            return false;
        }
        unit.removals.delete(source, subscription);
        return true;
    }

    enum Outcome {
        DONE,
        MORE,
        /** Some are left for later. */
        BLOCKED
    }
}
