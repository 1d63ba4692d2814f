package io.rowcast.spring.internal.source.triggers;

import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one row of the state table.
 *
 * @param identity new whenever the batches before it are given up
 * @param batch the last that has been sealed
 * @param trimmed the last that has been deleted
 */
record LogState(String identity, long batch, long trimmed) {

    /** The low bits of a position count the nudges since its batch, which need no write. */
    static final int TICK_BITS = 20;

    static Optional<LogState> read(TriggerDatabase database, SqlSession session) throws SQLException {
        return session.first(
                database.uncached("select source_identity, batch, trimmed from " + database.own(OwnNames.STATE)),
                (row, number) -> new LogState(row.getString(1), row.getLong(2), row.getLong(3)));
    }

    static long position(long batch) {
        return batch << TICK_BITS;
    }

    static long batchOf(long position) {
        return position >>> TICK_BITS;
    }

    /** Why the change table cannot give all that follows the bookmark; null if it can. */
    @Nullable
    String lossAfter(Bookmark stored) {
        if (!identity.equals(stored.sourceIdentity())) {
            return "Rowcast's position is from another database, or from a change table that has been given up";
        }
        long storedBatch = batchOf(Positions.parse(stored.position()));
        if (storedBatch > batch) {
            return "the change table ends before Rowcast's position " + stored.position()
                    + ", so the database has been restored to an earlier state";
        }
        return storedBatch < trimmed
                ? "the changes that follow Rowcast's position " + stored.position()
                        + " have been deleted, so the store has been restored to an earlier state"
                : null;
    }
}
