package io.rowcast.spring.internal.ledger;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A change that waits for an operator, or behind one that does.
 *
 * @param failure the class of what the listener threw; null for one that waits behind another
 */
public record ParkedChange(
        Cursor place, Change<Row> change, @Nullable String failure, Instant parkedAt) {}
