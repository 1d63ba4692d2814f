package io.rowcast.spring.internal.source.debezium;

import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.slot.SlotRun;
import io.rowcast.spring.internal.source.slot.SlotStream;
import io.rowcast.spring.internal.source.slot.WatchedTable;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The Debezium engine of one run. */
public final class EngineRun implements SlotStream {

    /** Debezium makes its connector and connection factory by reflection. They find their run here, by its id. */
    private static final Map<String, EngineRun> RUNNING = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final SlotRun run;
    private final List<WatchedTable> tables;
    private final MessageDecoder decoder;

    private final EmbeddedEngine engine = new EmbeddedEngine();

    public EngineRun(SlotRun run) {
        this.run = run;
        this.tables = WatchedTable.of(run);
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
        engine.start(EngineProperties.of(id, run.target()), run::fail);
    }

    @Override
    public void stop() {
        RUNNING.remove(id);
        engine.stop();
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
