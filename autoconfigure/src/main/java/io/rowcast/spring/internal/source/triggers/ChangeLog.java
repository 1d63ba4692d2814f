package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Fence;
import io.rowcast.engine.Fencing;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Seals snapshots into batches, one at a time, and deletes the batches that have been released. Thread-safe. */
final class ChangeLog implements Fencing {

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long LAST_TICK = LogState.position(1) - 1;

    private final TriggerDatabase database;
    private final Writer writer;
    private final Audit audit;
    private final boolean hardens;
    private final String changes;
    private final Lock turn = new ReentrantLock(true);
    private final Semaphore moved = new Semaphore(0);
    private final AtomicLong head;
    private final AtomicLong released;
    private volatile boolean closed;

    // These belong to the turn.
    private LogState state;
    private Map<Integer, Long> counted;

    /**
     * @param counted the rows of each table at the state's batch, by its id
     * @param hardens whether a batch must be on disk before anybody hears of it
     */
    ChangeLog(Writer writer, LogState state, List<Watched> tables, Map<Integer, Long> counted, boolean hardens) {
        this.database = writer.database();
        this.writer = writer;
        this.audit = new Audit(database, tables);
        this.hardens = hardens;
        this.changes = database.own(OwnNames.CHANGES);
        this.state = state;
        this.counted = counted;
        this.head = new AtomicLong(LogState.position(state.batch()));
        this.released = new AtomicLong(LogState.position(state.trimmed()));
    }

    @Override
    public Fence take(Connection connection) throws SQLException {
        try {
            return seal(new SqlSession(connection));
        } catch (Discontinuity e) {
            // The source's own thread finds the same, and has capture start again.
            moved.release();
            throw new SQLException(e.reason(), "08000", e);
        }
    }

    /** Starts a snapshot on this connection, and makes a batch of the changes that it is the first to show. */
    Fence seal(SqlSession snapshot) throws SQLException {
        Deadline deadline = Deadline.after(PATIENCE);
        awaitTurn(deadline);
        try {
            snapshot.connection().rollback();
            if (!state.equals(LogState.read(database, snapshot).orElse(null))) {
                throw new Discontinuity(Discontinuity.Kind.KEPT, "Rowcast's own tables have been changed");
            }
            audit.requireShapes(snapshot);
            List<Watched> miscounted = audit.miscounted(snapshot, counted);
            if (!miscounted.isEmpty() || snapshot.returnsRows(database.uncached(anyUnsealed()))) {
                append(deadline, new Sealing(database, snapshot, writer.session(), state.batch() + 1), miscounted);
            }
            return Fence.upTo(state.batch(), Positions.text(head.get()));
        } finally {
            turn.unlock();
        }
    }

    /** A hint that costs little. */
    boolean hasUnsealed(SqlSession session) throws SQLException {
        return session.returnsRows(anyUnsealed());
    }

    /** Moves the head on, without a change. */
    void nudge() throws SQLException {
        requireOpen();
        long before = head.getAndUpdate(position -> (position & LAST_TICK) == LAST_TICK ? position : position + 1);
        if ((before & LAST_TICK) == LAST_TICK) {
            skipBatch();
        }
        moved.release();
    }

    /** Adds an empty batch, which is after every position that has been given out, also by an earlier start. */
    void skipBatch() throws SQLException {
        Deadline deadline = Deadline.after(PATIENCE);
        awaitTurn(deadline);
        try {
            advance(deadline, state.batch() + 1, () -> {});
        } finally {
            turn.unlock();
        }
    }

    long head() {
        return head.get();
    }

    /** Waits for at most so long, and says whether the head may have moved, or something else needs a look. */
    boolean awaitMove(long nanos) throws InterruptedException {
        boolean woken = moved.tryAcquire(nanos, TimeUnit.NANOSECONDS);
        moved.drainPermits();
        return woken;
    }

    void wake() {
        moved.release();
    }

    /** Does not block. The batches up to the position are deleted with the next write. */
    void release(long position) {
        released.accumulateAndGet(position, Math::max);
    }

    long released() {
        return released.get();
    }

    /** Deletes what has been released, unless the database is busy until the deadline. */
    void trim(Deadline deadline) throws SQLException {
        awaitTurn(Deadline.after(PATIENCE));
        try {
            if (LogState.batchOf(released.get()) > state.trimmed()) {
                advance(deadline, state.batch(), () -> {});
            }
        } finally {
            turn.unlock();
        }
    }

    /** Returns once the writer's connection is free for good. */
    void close() {
        // First, so that a write which waits for the database gives up.
        closed = true;
        turn.lock();
        try {
            counted = Map.of();
        } finally {
            turn.unlock();
        }
    }

    private void append(Deadline deadline, Sealing sealing, List<Watched> miscounted) throws SQLException {
        Map<Integer, Long> after = new HashMap<>();
        advance(deadline, sealing.batch(), () -> after.putAll(sealing.write(counted, miscounted)));
        counted = after;
    }

    private void advance(Deadline deadline, long batch, Writer.Work work) throws SQLException {
        LogState next = new LogState(state.identity(), batch, LogState.batchOf(released.get()));
        SqlSession session = writer.session();
        try {
            writer.transact(() -> !closed && !deadline.hasPassed(), () -> {
                work.run();
                if (next.trimmed() > state.trimmed()) {
                    session.update("delete from " + changes + " where batch between 0 and ?", next.trimmed());
                }
                session.update(
                        "update " + database.own(OwnNames.STATE) + " set batch = ?, trimmed = ?",
                        batch,
                        next.trimmed());
            });
        } catch (SQLException e) {
            throw database.isBusy(e) ? busy(e) : e;
        }
        if (batch > state.batch()) {
            if (hardens) {
                database.harden(session);
            }
            head.set(LogState.position(batch));
            moved.release();
        }
        state = next;
    }

    private String anyUnsealed() {
        return "select 1 from " + changes + " where batch is null limit 1";
    }

    private void awaitTurn(Deadline deadline) throws SQLException {
        try {
            if (!turn.tryLock(deadline.remainingMillis(), TimeUnit.MILLISECONDS)) {
                throw new SQLTimeoutException("the changes before it are many, or the change table is locked", "57000");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for the database", "08000", e);
        }
        if (closed) {
            turn.unlock();
            throw stopped();
        }
    }

    private void requireOpen() throws SQLException {
        if (closed) {
            throw stopped();
        }
    }

    private static SQLException stopped() {
        return new SQLException("Capture has been stopped", "08003");
    }

    private static SQLTimeoutException busy(SQLException cause) {
        return new SQLTimeoutException(
                "another transaction has kept Rowcast from writing to its change table", "57000", cause);
    }
}
