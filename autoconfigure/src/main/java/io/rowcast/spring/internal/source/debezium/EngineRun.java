package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.relational.TableId;
import io.rowcast.spring.internal.setup.CaptureTarget;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.SynchronousStandbys;
import io.rowcast.spring.internal.source.CaptureException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One Debezium engine, from connecting until its first failure or its stop. */
final class EngineRun {

    private static final Log LOG = LogFactory.getLog(EngineRun.class);

    /** Debezium makes its connector and connection factory by reflection. They find their run here, by its id. */
    private static final Map<String, EngineRun> RUNNING = new ConcurrentHashMap<>();

    private static final Duration STATUS_INTERVAL = Duration.ofSeconds(2);
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(5);

    private final String id = UUID.randomUUID().toString();
    private final CaptureTarget target;
    private final TransactionFeed feed;
    private final Runnable onStreaming;
    private final EngineConnections connections;
    private final Visibility visibility;

    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private volatile @Nullable ReplicationStream stream;
    private volatile @Nullable MessageDecoder decoder;
    private volatile long streamStart;
    private volatile boolean stopped;
    private @Nullable DebeziumEngine<?> engine;
    private @Nullable SqlSession session;
    private long confirmed;
    private Deadline nextStatus = Deadline.after(STATUS_INTERVAL);
    private Deadline nextHeartbeat = Deadline.after(Duration.ZERO);

    EngineRun(CaptureTarget target, TransactionFeed feed, Runnable onStreaming) {
        this.target = target;
        this.feed = feed;
        this.onStreaming = onStreaming;
        this.connections = new EngineConnections(target.connections());
        this.visibility = new Visibility(target.catalog(), connections, () -> isDecoding() && !feed.isClosed());
    }

    static EngineRun withId(String id) {
        EngineRun run = RUNNING.get(id);
        if (run == null) {
            throw new CaptureException("This engine has been stopped");
        }
        return run;
    }

    void start() throws SQLException {
        // An outage or a lost slot thus costs one line of log, and not an engine with its stack traces.
        streamStart = target.requireContinuity(session(), feed.furthest());
        decoder =
                new MessageDecoder(WatchedTable.of(target), visibility, feed.entrance(), streamStart, feed.delivered());
        visibility.standbysAre(SynchronousStandbys.read(session()));
        RUNNING.put(id, this);
        engine = DebeziumEngine.create(Connect.class)
                .using(EngineProperties.of(id, target))
                .using(EngineRun.class.getClassLoader())
                // The stream calls decode itself, and leaves the engine no record.
                .notifying((events, committer) -> {})
                .using((success, message, error) -> fail(error != null ? error : new CaptureException(message)))
                .build();
        Thread thread = new Thread(engine, "rowcast-debezium");
        thread.setDaemon(true);
        thread.start();
    }

    CaptureTarget target() {
        return target;
    }

    EngineConnections connections() {
        return connections;
    }

    /** The slot's position. The decoder passes over what the sink has already. */
    Lsn streamStart() {
        return Lsn.valueOf(streamStart);
    }

    void streamingOn(ReplicationStream opened) {
        stream = opened;
        onStreaming.run();
    }

    boolean hasStreamed() {
        return stream != null;
    }

    @Nullable
    Throwable failure() {
        return failure.get();
    }

    /** Whether the slot is known to be the one that the sink's position belongs to, so that it may be moved. */
    boolean hasResumed() {
        MessageDecoder started = decoder;
        return started != null && started.hasResumed();
    }

    /** Lets the slot forget what has been released, and shows the server that the connection lives. */
    void confirm() throws SQLException {
        ReplicationStream open = stream;
        long position = hasResumed() ? feed.released() : streamStart;
        if (open != null && (position != confirmed || nextStatus.hasPassed())) {
            open.flushLsn(Lsn.valueOf(position));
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
        if (nextHeartbeat.hasPassed()) {
            target.slot().pullAlong(session(), MessageDecoder.OWN_PREFIX);
            nextHeartbeat = Deadline.after(HEARTBEAT_INTERVAL);
        }
    }

    void stop() {
        stopped = true;
        RUNNING.remove(id);
        try {
            if (engine != null) {
                engine.close();
            }
        } catch (IOException | IllegalStateException e) {
            // It has ended by itself, or is still starting and fails now that it has no connections.
            LOG.debug("Debezium's engine could not be closed", e);
        } finally {
            connections.abort();
        }
    }

    void described(TableId table) {
        Objects.requireNonNull(decoder).described(table);
    }

    void decode(ReplicationMessage message, long position) throws SQLException, InterruptedException {
        Objects.requireNonNull(decoder).decode(message, position);
    }

    boolean isDecoding() {
        return !stopped && failure() == null;
    }

    /** The first cause counts. */
    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    /** It ends with the engine's connections. */
    private SqlSession session() throws SQLException {
        if (session == null) {
            session = new SqlSession(connections.openForQuestions());
        }
        return session;
    }
}
