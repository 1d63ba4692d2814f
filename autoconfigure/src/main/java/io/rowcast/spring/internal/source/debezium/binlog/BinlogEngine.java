package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.binlog.BinlogStream;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The Debezium engine of one start. */
public final class BinlogEngine implements BinlogStream {

    static final String RUN_ID = "rowcast.run";

    private static final Log LOG = LogFactory.getLog(BinlogEngine.class);

    /** Debezium makes its offset store, schema history and queue by reflection. They find their engine here, by its id. */
    private static final Map<String, BinlogEngine> RUNNING = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final Target target;
    private final Reader reader;
    private final Records records;
    private @Nullable DebeziumEngine<?> engine;

    public BinlogEngine(Target target, Reader reader) {
        if (!ClassUtils.isPresent(BinlogProperties.connector(target), BinlogEngine.class.getClassLoader())) {
            throw new SetupException(
                    "Debezium's connector for this server is not on the class path.",
                    "Add the dependency io.debezium:debezium-connector-" + (target.mariaDb() ? "mariadb" : "mysql")
                            + ":" + DebeziumEngine.class.getPackage().getImplementationVersion() + ".");
        }
        this.target = target;
        this.reader = reader;
        this.records = new Records(target, reader);
    }

    static BinlogEngine withId(@Nullable Object id) {
        BinlogEngine running = RUNNING.get(String.valueOf(id));
        if (running == null) {
            throw new CaptureException("This engine has been stopped");
        }
        return running;
    }

    @Override
    public void start() {
        RUNNING.put(id, this);
        engine = DebeziumEngine.create(Connect.class)
                .using(BinlogProperties.of(id, target))
                .using(BinlogEngine.class.getClassLoader())
                // The queue hands each record over as it is made, and leaves the engine none.
                .notifying((events, committer) -> {})
                .using((success, message, error) -> reader.fail(error != null ? error : new CaptureException(message)))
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
            LOG.debug("Debezium's engine has ended by itself, or is still starting", e);
        }
    }

    Target target() {
        return target;
    }

    Records records() {
        return records;
    }
}
