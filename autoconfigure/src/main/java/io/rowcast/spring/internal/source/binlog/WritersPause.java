package io.rowcast.spring.internal.source.binlog;

import io.rowcast.engine.Fence;
import io.rowcast.engine.Fencing;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.MySqlConnections;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Makes a pause for a snapshot on a MySQL whose commits leave none. While the watched tables are locked for reading, no
 * transaction that has written to them is open, so the snapshot has exactly their changes up to the end of the log.
 */
final class WritersPause implements Fencing {

    private static final Log LOG = LogFactory.getLog(WritersPause.class);
    private static final Duration SILENCE = Duration.ofSeconds(10);

    /** Writers get this many times as long as they were held up, before the next pause. */
    private static final int REST = 10;

    /** A lock was not free in time, a deadlock, and no right to lock. */
    private static final Set<Integer> REFUSALS = Set.of(1205, 1213, 1044, 1142);

    private final MySqlConnections connections;
    private volatile Set<Table> watched = Set.of();
    private Deadline rest = Deadline.after(Duration.ZERO);
    private boolean warned;

    WritersPause(MySqlConnections connections) {
        this.connections = connections;
    }

    void watch(Set<Table> tables) {
        watched = Set.copyOf(tables);
    }

    @Override
    public boolean isLastResort() {
        return true;
    }

    @Override
    public synchronized Fence take(Connection connection) throws SQLException {
        if (!rest.hasPassed() || watched.isEmpty()) {
            throw new SQLTransientException("It is too soon for another pause");
        }
        try (SqlSession locker = new SqlSession(connections.open(SILENCE))) {
            LogFiles log = new LogFiles(locker);
            // The least that it takes. The server also frees the locks of a client that then hangs.
            locker.execute("set lock_wait_timeout = 1, wait_timeout = 2");
            long start = System.nanoTime();
            try {
                locker.execute(watched.stream()
                        .map(table -> table.sqlName() + " read")
                        .collect(Collectors.joining(", ", "lock tables ", "")));
                new SqlSession(connection).execute("start transaction with consistent snapshot, read only");
                return Fence.exactlyAt(Positions.text(log.status().end()));
            } catch (SQLException e) {
                throw REFUSALS.contains(e.getErrorCode()) ? refused(e) : e;
            } finally {
                rest = Deadline.after(Duration.ofNanos(REST * (System.nanoTime() - start)));
            }
        }
    }

    private SQLException refused(SQLException cause) {
        if (!warned) {
            warned = true;
            LOG.warn("Reads wait, since commits leave no pause and the watched tables could not be locked: "
                    + cause.getMessage());
        }
        return new SQLTransientException(cause);
    }
}
