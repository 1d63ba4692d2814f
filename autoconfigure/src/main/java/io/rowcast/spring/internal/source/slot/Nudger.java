package io.rowcast.spring.internal.source.slot;

import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Commits empty transactions on one connection, opened on first use. Callers that arrive together share a commit. */
final class Nudger {

    private static final Log LOG = LogFactory.getLog(Nudger.class);

    /** "local" flushes the log, without which nothing is streamed, and waits for no standby. */
    private static final String NUDGE =
            "select set_config('synchronous_commit', 'local', true), pg_logical_emit_message(true, 'rowcast', '')";

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final DirectConnections connections;
    private final Lock turn = new ReentrantLock();

    private volatile @Nullable Connection connection;
    private volatile boolean closed;

    /** Attempts are numbered as they begin, under the lock. */
    private volatile long lastBegun;

    private long lastCommitted;

    Nudger(DirectConnections connections) {
        this.connections = connections;
    }

    /** Returns once a transaction has committed that began after this call did. */
    void nudge() throws SQLException {
        long begunBefore = lastBegun;
        awaitTurn();
        try {
            if (lastCommitted <= begunBefore) {
                long attempt = lastBegun + 1;
                lastBegun = attempt;
                commit();
                lastCommitted = attempt;
            }
        } finally {
            turn.unlock();
        }
    }

    /** Does not wait for a nudge in progress, which fails. */
    void close() {
        closed = true;
        disconnect();
    }

    private void awaitTurn() throws SQLException {
        try {
            if (!turn.tryLock(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new SQLTimeoutException("The database has not answered for " + PATIENCE.toSeconds() + " s");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for the database", e);
        }
    }

    private void commit() throws SQLException {
        Connection kept = connection;
        if (kept != null) {
            try {
                commitOn(kept);
                return;
            } catch (SQLException e) {
                LOG.debug("The connection for nudges may have been lost while it was idle", e);
            }
        }
        requireOpen();
        Connection fresh = connections.open(PATIENCE);
        connection = fresh;
        commitOn(fresh);
    }

    private void commitOn(Connection open) throws SQLException {
        try (Statement statement = open.createStatement()) {
            requireOpen();
            statement.execute(NUDGE);
        } catch (SQLException e) {
            disconnect();
            connection = null;
            throw e;
        }
    }

    private void requireOpen() throws SQLException {
        if (closed) {
            throw new SQLException("Capture has been stopped");
        }
    }

    private void disconnect() {
        Connections.cut(connection);
    }
}
