package io.rowcast.spring.internal.ledger;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change that waits for an operator, or behind one that does.
 *
 * @param failure the class of what the listener threw; null for one that waits behind another
 */
public record ParkedChange(
        Cursor place, Change<Row> change, @Nullable String failure, Instant parkedAt) {

    /** The oldest. It needs no claim. */
    public static List<ParkedChange> read(Ledger ledger, StoredFormat format, long subscription, String id, int limit) {
        return ledger.parked(subscription, Progress.ORIGIN, limit).stream()
                .map(parked -> new ParkedChange(
                        parked.place(),
                        format.readBatches(parked.payload(), id)
                                .get(0)
                                .changes()
                                .get(0),
                        parked.failure(),
                        parked.parkedAt()))
                .toList();
    }
}
