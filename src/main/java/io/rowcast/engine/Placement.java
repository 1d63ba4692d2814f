package io.rowcast.engine;

import io.rowcast.internal.bridge.Nudge;
import io.rowcast.internal.dialect.ReadSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts a snapshot amid commits, and finds its place in the log without holding up a writer.
 *
 * <p>Transactions become visible in the order of the log. So a snapshot sees all that was logged before a commit of our own,
 * nothing that was logged after it began, and some first part of what lies between. The rows of those transactions tell which.
 */
final class Placement {

    /** An engine that is further behind is not waited for with a snapshot open. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private Placement() {}

    /** Null if the read is to be asked for again. */
    static @Nullable Fence find(FencedRead read, ReadSession session, Nudge nudge) throws SQLException {
        LogTail tail = read.reads.openTail();
        try {
            String seen = session.view().position();
            tail.startAfter(seen);
            nudge.commit();
            ReadSession.Probe snapshot = session.startSnapshot();
            // Whatever else a re-read has seen only causes another.
            if (read.isReread()) {
                return Fence.exactlyAt(seen);
            }
            tail.endAt(session.view().position());
            nudge.commit();
            List<Transaction> between = tail.await(PATIENCE);
            int count = between == null ? -1 : new RowVersions(read.reads, between).seenBy(snapshot, read.soleTable());
            if (between == null || count < 0) {
                return null;
            }
            return Fence.exactlyAt(count == 0 ? seen : between.get(count - 1).position());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        } finally {
            read.reads.closeTail(tail);
        }
    }
}
