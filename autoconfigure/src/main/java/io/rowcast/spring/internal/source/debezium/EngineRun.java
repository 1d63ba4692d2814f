package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.CaptureTarget;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.SynchronousStandbys;
import io.rowcast.spring.internal.source.CaptureException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One Debezium engine, from connecting until its first failure or its stop. */
final class EngineRun {

    private static final Log LOG = LogFactory.getLog(EngineRun.class);

    /** Debezium makes its connector and connection factory by reflection. They find their run here, by its id. */
    private static final Map<String, EngineRun> RUNNING = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final CaptureTarget target;
    private final long resumeAfter;
    private final Runnable onStreaming;
    private final EngineConnections connections;
    private final Visibility visibility;
    private final RecordDecoder decoder;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private volatile @Nullable ReplicationStream stream;
    private volatile boolean stopped;
    private @Nullable DebeziumEngine<?> engine;
    private @Nullable SqlSession session;
    private long confirmed;

    EngineRun(CaptureTarget target, TransactionFeed feed, Runnable onStreaming) {
        this.target = target;
        this.resumeAfter = feed.delivered();
        this.onStreaming = onStreaming;
        this.connections = new EngineConnections(target.connections());
        this.visibility = new Visibility(target.catalog(), connections, () -> isDecoding() && !feed.isClosed());
        // Nobody who writes rows knows the id, so no real value equals this mark.
        this.decoder = new RecordDecoder(WatchedTable.of(target), id, visibility, feed.entrance());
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
        target.slot().requireUsable(session());
        visibility.standbysAre(SynchronousStandbys.read(session()));
        RUNNING.put(id, this);
        engine = DebeziumEngine.create(Connect.class)
                .using(EngineProperties.of(id, target))
                .using(EngineRun.class.getClassLoader())
                // The task calls decode itself, and leaves the engine no record.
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

    /** Where an earlier run left off, or null to start at the slot's position. */
    @Nullable
    Lsn resumeAfter() {
        return resumeAfter == 0 ? null : Lsn.valueOf(resumeAfter);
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

    /** Lets the slot forget all up to this position. */
    void confirm(long position) throws SQLException {
        ReplicationStream open = stream;
        if (open != null && position != confirmed) {
            open.flushLsn(Lsn.valueOf(position));
            confirmed = position;
        }
    }

    /**
     * Notices what the stream does not show. One such thing is a server that is shutting down: it waits for the stream
     * to be confirmed or closed, and Debezium does neither while a listener holds it up.
     */
    void checkDatabase() throws SQLException {
        visibility.standbysAre(SynchronousStandbys.read(session()));
        List<Table> dropped = target.droppedTables(session());
        if (!dropped.isEmpty()) {
            throw new CaptureException("table " + dropped.get(0) + " has been dropped. If it is created again, its"
                    + " changes are captured only from the next start. Restart the application.");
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

    /** After a failure it drops what follows: nothing was released, so the slot sends it again. */
    void decode(List<SourceRecord> records) throws InterruptedException {
        try {
            for (int i = 0; i < records.size() && isDecoding(); i++) {
                decoder.decode(records.get(i));
            }
        } catch (SQLException | RuntimeException e) {
            fail(e);
        }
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
