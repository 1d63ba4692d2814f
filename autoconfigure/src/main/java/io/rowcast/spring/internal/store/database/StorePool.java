package io.rowcast.spring.internal.store.database;

import io.rowcast.spring.internal.setup.Connections;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Runs transactions on a few connections of the store's own. Thread-safe. */
public final class StorePool implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(StorePool.class);
    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final StoreDatabase database;
    private final Duration timeout;
    private final Duration lockTimeout;
    private final Semaphore free;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Set<Connection> busy = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean closed;

    public StorePool(StoreDatabase database, int size, Duration timeout, Duration lockTimeout) {
        this.database = database;
        this.timeout = timeout;
        this.lockTimeout = lockTimeout;
        this.free = new Semaphore(size, true);
    }

    /** Commits if the work returns, and rolls back if it throws. */
    public <T> T transaction(Access access, Work<T> work) {
        return access.writes ? database.writing(() -> run(access, work)) : run(access, work);
    }

    /** Each statement commits by itself, so that an instance which freezes holds no lock against those that write it off. */
    public <T> T statements(Work<T> work) {
        return transaction(Access.WRITE, connection -> {
            connection.setAutoCommit(true);
            try {
                return work.run(connection);
            } finally {
                connection.setAutoCommit(false);
            }
        });
    }

    private <T> T run(Access access, Work<T> work) {
        acquire();
        try {
            Connection connection = take();
            boolean committed = false;
            try {
                database.begin(connection, access.snapshot, access.writes);
                T result = work.run(connection);
                connection.commit();
                if (access.writes) {
                    database.harden(connection);
                }
                committed = true;
                return result;
            } finally {
                giveBack(connection, committed || rollBack(connection));
            }
        } catch (SQLException e) {
            throw database.explain(Failures.of(e));
        } catch (StoreException e) {
            throw database.explain(e);
        } finally {
            free.release();
        }
    }

    private void acquire() {
        try {
            if (!free.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                throw Failures.unavailable("no connection became free within rowcast.store.timeout");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failures.unavailable("the thread was interrupted");
        }
    }

    private Connection take() throws SQLException {
        while (true) {
            Idle last;
            synchronized (this) {
                if (closed) {
                    throw Failures.unavailable("it has been closed");
                }
                last = idle.pollLast();
            }
            Connection connection = last == null ? database.connect(lockTimeout) : last.connection;
            boolean trusted = last == null || System.nanoTime() - last.since < TRUSTED_NANOS;
            if (trusted || connection.isValid(2)) {
                synchronized (this) {
                    if (!closed) {
                        busy.add(connection);
                        return connection;
                    }
                }
            }
            discard(connection);
        }
    }

    private static boolean rollBack(Connection connection) {
        try {
            connection.rollback();
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    private void giveBack(Connection connection, boolean sound) {
        synchronized (this) {
            busy.remove(connection);
            if (sound && !closed) {
                idle.addLast(new Idle(connection, System.nanoTime()));
                return;
            }
        }
        discard(connection);
        // What broke one has most likely broken them all.
        discardIdle();
    }

    public void discardIdle() {
        List<Idle> unused;
        synchronized (this) {
            unused = List.copyOf(idle);
            idle.clear();
        }
        unused.forEach(each -> discard(each.connection));
    }

    private static void discard(Connection connection) {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.debug("A connection to the store did not close", e);
        }
    }

    /** Cuts the connections that are in use, so that nobody goes on waiting for the database. */
    @Override
    public void close() {
        List<Connection> inUse;
        synchronized (this) {
            closed = true;
            inUse = List.copyOf(busy);
        }
        discardIdle();
        inUse.forEach(Connections::cut);
    }

    /** What a transaction does. */
    public enum Access {
        READ(false, false),
        WRITE(false, true),
        SNAPSHOT_READ(true, false),
        SNAPSHOT_WRITE(true, true);

        private final boolean snapshot;
        private final boolean writes;

        Access(boolean snapshot, boolean writes) {
            this.snapshot = snapshot;
            this.writes = writes;
        }
    }

    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private record Idle(Connection connection, long since) {}
}
