package io.rowcast.cdc;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The end of a transaction.
 *
 * @param position where it ends in the database's log, such as {@code 0/1A2B3C8}
 * @param exact false if the stream does not say that. The position is then only higher than the one before it, and no stream
 *     can be resumed from it
 * @param transactionId the stream's id for it, or {@link #NO_ID}
 * @param time when it committed, if the stream says
 */
public record Commit(
        String position,
        boolean exact,
        long transactionId,
        @Nullable Instant time) {

    /** Stands for the id where the stream has none. */
    public static final long NO_ID = -1;
}
