package io.rowcast.spring.internal.source.slot;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Fence;
import io.rowcast.engine.JdbcReader;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.postgres.SynchronousStandbys;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLState;

/**
 * Waits until other connections see a transaction. PostgreSQL streams a commit once it is in the log, and shows it only
 * later: after a moment, or when a synchronous standby has confirmed it.
 */
final class Visibility {

    private static final Log LOG = LogFactory.getLog(Visibility.class);

    private static final long FIRST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(50);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final Duration FIRST_WARNING = Duration.ofSeconds(2);
    private static final Duration WARNING_INTERVAL = Duration.ofMinutes(1);
    private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(30);

    private final Catalog catalog;
    private final RunConnections connections;
    private final BooleanSupplier wanted;

    private volatile SynchronousStandbys standbys = new SynchronousStandbys("");
    private volatile boolean awaitedByCommits;

    private @Nullable Connection connection;
    private @Nullable JdbcReader reader;
    private @Nullable Fence latest;
    private long latestEnd;
    private long checks;

    /** A wait is given up once the transaction is no longer wanted. The connection is opened on first use. */
    Visibility(Catalog catalog, RunConnections connections, BooleanSupplier wanted) {
        this.catalog = catalog;
        this.connections = connections;
        this.wanted = wanted;
    }

    /** Takes the server's present setting, from another thread. */
    void standbysAre(SynchronousStandbys present) {
        if (!present.equals(standbys)) {
            standbys = present;
            awaitedByCommits = present.includeRowcast();
            if (awaitedByCommits) {
                LOG.warn(present.warning());
            }
        }
    }

    /** Rises whenever a transaction had to be asked about. What was read since has seen all that were awaited. */
    long checks() {
        return checks;
    }

    /** False only if nothing more is taken from this run, so that the transaction will be sent again. */
    boolean await(long position, long transactionId) throws SQLException, InterruptedException {
        // The position rules out a fence so old that the 32-bit id has come round again.
        if (latest != null && Long.compareUnsigned(position, latestEnd) <= 0 && latest.sees(transactionId)) {
            return true;
        }
        checks++;
        Deadline warning = Deadline.after(FIRST_WARNING);
        for (long pause = FIRST_PAUSE_NANOS; wanted.getAsBoolean(); pause = Math.min(pause * 2, LONGEST_PAUSE_NANOS)) {
            // A commit that waits for Rowcast to confirm it would never become visible.
            if (awaitedByCommits) {
                return true;
            }
            latest = takeFence();
            latestEnd = Positions.parse(latest.position());
            if (latest.sees(transactionId)) {
                return true;
            }
            if (warning.hasPassed()) {
                warn(Positions.text(position), transactionId);
                warning = Deadline.after(WARNING_INTERVAL);
            }
            LockSupport.parkNanos(pause);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
        return false;
    }

    /** A second failure in a row ends the run, and the next one receives the transaction again. */
    private Fence takeFence() throws SQLException {
        if (reader != null) {
            try {
                return reader.fence();
            } catch (SQLException | RowcastException e) {
                LOG.debug("The connection for visibility may have been lost while it was idle", e);
            }
        }
        if (connection != null) {
            connection.close();
        }
        connection = connections.openForQuestions();
        reader = new JdbcReader(catalog, connection, QUERY_TIMEOUT);
        try {
            return reader.fence();
        } catch (RowcastException e) {
            // A statement that was cancelled or timed out is no reason to stop capture for good.
            throw new SQLException(
                    "Could not check that a commit is visible: " + e.detail(), PSQLState.QUERY_CANCELED.getState(), e);
        }
    }

    private void warn(String position, long transactionId) {
        String names = standbys.names();
        LOG.warn("Transaction " + transactionId + " has committed at " + position + ", but other connections do not"
                + " see it yet, so it and all later ones are held back. "
                + (names.isEmpty()
                        ? "Its server process has not finished the commit; pg_stat_activity shows what it waits for."
                        : "It is probably waiting for a standby, since synchronous_standby_names is '" + names
                                + "'. Bring the standby back, or change that setting."));
    }
}
