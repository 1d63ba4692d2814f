package io.rowcast.spring.internal.source.debezium;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.slot.SlotRun;
import io.rowcast.spring.internal.source.slot.SlotStream;
import io.rowcast.spring.internal.source.slot.WatchedTable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The Debezium engine of one run. */
public final class EngineRun implements SlotStream {

    private static final Log LOG = LogFactory.getLog(EngineRun.class);

    /** Debezium makes its connector and connection factory by reflection. They find their run here, by its id. */
    private static final Map<String, EngineRun> RUNNING = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final SlotRun run;
    private final List<WatchedTable> tables;
    private final MessageDecoder decoder;

    private @Nullable DebeziumEngine<?> engine;

    public EngineRun(SlotRun run) {
        this.run = run;
        this.tables = WatchedTable.of(run.target());
        this.decoder = new MessageDecoder(tables, run.transactions());
    }

    static EngineRun withId(String id) {
        EngineRun run = RUNNING.get(id);
        if (run == null) {
            throw new CaptureException("This engine has been stopped");
        }
        return run;
    }

    @Override
    public void start() {
        RUNNING.put(id, this);
        engine = DebeziumEngine.create(Connect.class)
                .using(EngineProperties.of(id, run.target()))
                .using(EngineRun.class.getClassLoader())
                // The stream calls the decoder itself, and leaves the engine no record.
                .notifying((events, committer) -> {})
                .using((success, message, error) -> run.fail(error != null ? error : new CaptureException(message)))
                .build();
        Thread thread = new Thread(engine, "rowcast-debezium");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void stop() {
        RUNNING.remove(id);
        try {
            if (engine != null) {
                engine.close();
            }
        } catch (IOException | IllegalStateException e) {
            // It has ended by itself, or is still starting and fails now that it has no connections.
            LOG.debug("Debezium's engine could not be closed", e);
        }
    }

    SlotRun slot() {
        return run;
    }

    List<WatchedTable> tables() {
        return tables;
    }

    MessageDecoder decoder() {
        return decoder;
    }
}
