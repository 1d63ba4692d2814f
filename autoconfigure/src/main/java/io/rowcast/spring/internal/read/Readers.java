package io.rowcast.spring.internal.read;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.engine.JdbcReader;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.source.SourceDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Connections for reading, outside the application's pool. There are never more than threads have used at once, and the
 * most recently used goes first, so that the others can be closed. Thread-safe.
 */
public final class Readers {

    private static final Log LOG = LogFactory.getLog(Readers.class);

    /** A connection that has been idle for longer may have been cut, so it is tested first. */
    private static final Duration TRUSTED_FOR = Duration.ofMillis(500);

    private static final int TEST_SECONDS = 5;

    private final SourceDatabase database;
    private final ReadSettings settings;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Set<Connection> open = new HashSet<>();
    private int users = 1;
    private boolean closed;

    public Readers(SourceDatabase database, ReadSettings settings) {
        this.database = database;
        this.settings = settings;
    }

    /** Says that the database is out of reach. Only what it says of connections is sure to hold no row value. */
    public static RowcastException unavailable(SQLException cause) {
        String state = String.valueOf(cause.getSQLState());
        String detail = state.matches("(08|28|3D|53|57).*") ? cause.getMessage() : "SQLSTATE " + state;
        return new RowcastException("UNAVAILABLE", "the database cannot be read: " + detail, cause);
    }

    /** Lends a reader to this thread. A refusal leaves its connection fit for more; any other failure closes it. */
    <T> T use(Use<T> use) throws SQLException {
        return use(null, use);
    }

    /** The same, with one that {@linkplain JdbcReader#suits suits} the caller. */
    public <T> T use(@Nullable Caller caller, Use<T> use) throws SQLException {
        Idle lent = borrow(caller);
        boolean fit = false;
        try {
            T answer = use.apply(lent.reader());
            fit = true;
            return answer;
        } catch (RowcastException refusal) {
            fit = true;
            throw refusal;
        } finally {
            if (fit) {
                giveBack(lent);
            } else {
                discard(lent.connection());
            }
        }
    }

    /** Closes the connections that have been idle for too long. */
    public void closeIdle() {
        List<Connection> expired = new ArrayList<>();
        synchronized (this) {
            while (!idle.isEmpty() && idle.getLast().isOlderThan(settings.idleTimeout())) {
                expired.add(idle.removeLast().connection());
            }
        }
        expired.forEach(this::discard);
    }

    /** For one more user, who closes it too. */
    public synchronized Readers share() {
        users++;
        return this;
    }

    /** For its last user, cuts every connection, which ends the reads that are running. */
    public void close() {
        List<Connection> resting;
        List<Connection> busy;
        synchronized (this) {
            if (--users > 0) {
                return;
            }
            closed = true;
            resting = idle.stream().map(Idle::connection).toList();
            idle.clear();
            resting.forEach(open::remove);
            busy = List.copyOf(open);
        }
        resting.forEach(this::discard);
        busy.forEach(Connections::cut);
    }

    private Idle borrow(@Nullable Caller caller) throws SQLException {
        for (Idle found = takeIdle(caller); found != null; found = takeIdle(caller)) {
            Connection connection = found.connection();
            if (!found.reader().suits(caller)) {
                discard(connection);
                break;
            }
            if (found.isOlderThan(TRUSTED_FOR) ? connection.isValid(TEST_SECONDS) : !connection.isClosed()) {
                return found;
            }
            discard(connection);
        }
        Connection connection = database.connections().open();
        try {
            admit(connection);
            // The reader comes first, since it limits how long the server may stay silent.
            JdbcReader reader = new JdbcReader(database.catalog(), connection, settings.timeout(), database.fencing());
            database.connections().label(connection, "rowcast-read");
            return new Idle(connection, reader, 0);
        } catch (SQLException | RuntimeException e) {
            discard(connection);
            throw e;
        }
    }

    /** If none suits the caller, the oldest, which a new one is to replace. */
    private synchronized @Nullable Idle takeIdle(@Nullable Caller caller) {
        for (Iterator<Idle> all = idle.iterator(); all.hasNext(); ) {
            Idle one = all.next();
            if (one.reader().suits(caller)) {
                all.remove();
                return one;
            }
        }
        return idle.pollLast();
    }

    private synchronized void admit(Connection connection) throws SQLException {
        if (closed) {
            throw new SQLException("Rowcast has stopped", "08003");
        }
        open.add(connection);
    }

    private void giveBack(Idle lent) {
        synchronized (this) {
            if (!closed) {
                idle.addFirst(new Idle(lent.connection(), lent.reader(), System.nanoTime()));
                return;
            }
        }
        // The drivers of H2 and SQLite ignore an abort.
        discard(lent.connection());
    }

    private void discard(Connection connection) {
        synchronized (this) {
            open.remove(connection);
        }
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.debug("A connection could not be closed", e);
        }
    }

    /** Work on a reader. */
    @FunctionalInterface
    public interface Use<T> {
        T apply(JdbcReader reader) throws SQLException;
    }

    private record Idle(Connection connection, JdbcReader reader, long since) {
        boolean isOlderThan(Duration age) {
            return System.nanoTime() - since > age.toNanos();
        }
    }
}
