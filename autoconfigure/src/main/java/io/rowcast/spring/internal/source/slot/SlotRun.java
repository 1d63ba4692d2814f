package io.rowcast.spring.internal.source.slot;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.postgres.CaptureTarget;
import io.rowcast.spring.internal.setup.postgres.ReplicationSocket;
import io.rowcast.spring.internal.setup.postgres.SchemaWatch;
import io.rowcast.spring.internal.setup.postgres.SynchronousStandbys;
import io.rowcast.spring.internal.source.TransactionFeed;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLState;

/** One reading of the slot, from connecting until its first failure or its stop. */
public final class SlotRun {

    /** How long a stop may go unnoticed on a quiet socket. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(100);

    /** Between two looks at a socket that cannot be waited on. */
    private static final Duration PAUSE = Duration.ofMillis(2);

    private static final Duration STATUS_INTERVAL = Duration.ofSeconds(2);
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(5);

    private final CaptureTarget target;
    private final TransactionFeed feed;
    private final Runnable onStreaming;
    private final RunConnections connections;
    private final Visibility visibility;

    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private volatile SlotStream.@Nullable Confirmer confirmer;
    private volatile @Nullable Transactions transactions;
    private volatile long streamStart;
    private volatile boolean stopped;
    private @Nullable SlotStream stream;
    private @Nullable SqlSession session;
    private long confirmed;
    private Deadline nextStatus = Deadline.after(STATUS_INTERVAL);
    private Deadline nextHeartbeat = Deadline.after(Duration.ZERO);

    SlotRun(CaptureTarget target, TransactionFeed feed, Runnable onStreaming) {
        this.target = target;
        this.feed = feed;
        this.onStreaming = onStreaming;
        this.connections = new RunConnections(target.connections());
        this.visibility = new Visibility(target.catalog(), connections, () -> isDecoding() && !feed.isClosed());
    }

    void start(Function<SlotRun, SlotStream> streams) throws SQLException {
        // An outage or a lost slot thus costs one line of log, and not Debezium's stack traces.
        streamStart = target.requireContinuity(session(), feed.furthest());
        SqlSession questions = session();
        SchemaWatch.prepare(questions);
        transactions = new Transactions(
                visibility, () -> target.schema().check(questions), feed.entrance(), streamStart, feed.delivered());
        visibility.standbysAre(SynchronousStandbys.read(session()));
        stream = streams.apply(this);
        stream.start();
    }

    public CaptureTarget target() {
        return target;
    }

    public RunConnections connections() {
        return connections;
    }

    public Transactions transactions() {
        return Objects.requireNonNull(transactions);
    }

    /** The slot's position. What the sink has already is passed over. */
    public long streamStart() {
        return streamStart;
    }

    public void streamingOn(SlotStream.Confirmer opened) {
        confirmer = opened;
        onStreaming.run();
    }

    /** Takes messages until the run is over. A read that blocked would keep the connection from the confirmations. */
    public void follow(SlotStream.Poll poll) throws InterruptedException {
        try {
            while (isDecoding()) {
                if (!poll.next()) {
                    awaitData();
                }
            }
        } catch (SQLException | RuntimeException e) {
            fail(e);
        }
    }

    boolean hasStreamed() {
        return confirmer != null;
    }

    @Nullable
    Throwable failure() {
        return failure.get();
    }

    /** Whether the slot is known to be the one that the sink's position belongs to, so that it may be moved. */
    boolean hasResumed() {
        Transactions started = transactions;
        return started != null && started.hasResumed();
    }

    /** Lets the slot forget what has been released, and shows the server that the connection lives. */
    void confirm() throws SQLException {
        SlotStream.Confirmer open = confirmer;
        long position = hasResumed() ? feed.released() : streamStart;
        if (open != null && (position != confirmed || nextStatus.hasPassed())) {
            open.confirm(position);
            confirmed = position;
            nextStatus = Deadline.after(STATUS_INTERVAL);
        }
    }

    /**
     * Notices what the stream does not show. One such thing is a server that is shutting down: it waits for the stream
     * to be confirmed or closed, and neither happens while a listener holds it up.
     */
    void checkDatabase() throws SQLException {
        visibility.standbysAre(SynchronousStandbys.read(session()));
        target.requireContinuity(session(), feed.furthest());
        target.schema().check(session());
        if (nextHeartbeat.hasPassed()) {
            target.slot().pullAlong(session(), Transactions.OWN_PREFIX);
            nextHeartbeat = Deadline.after(HEARTBEAT_INTERVAL);
        }
    }

    void stop() {
        stopped = true;
        try {
            if (stream != null) {
                stream.stop();
            }
        } finally {
            connections.abort();
        }
    }

    boolean isDecoding() {
        return !stopped && failure() == null;
    }

    /** The first cause counts. */
    public void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    private void awaitData() throws SQLException, InterruptedException {
        ReplicationSocket socket = connections.replicationSocket();
        if (socket == null) {
            LockSupport.parkNanos(PAUSE.toNanos());
        } else {
            try {
                socket.awaitData(LONGEST_WAIT);
            } catch (IOException e) {
                throw new SQLException(
                        "The replication connection has ended", PSQLState.CONNECTION_FAILURE.getState(), e);
            }
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    /** It ends with the run's connections. */
    private SqlSession session() throws SQLException {
        if (session == null) {
            session = new SqlSession(connections.openForQuestions());
        }
        return session;
    }
}
