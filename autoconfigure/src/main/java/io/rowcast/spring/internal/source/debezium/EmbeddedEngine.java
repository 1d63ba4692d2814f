package io.rowcast.spring.internal.source.debezium;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.rowcast.spring.internal.source.CaptureException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Runs a connector on a thread of its own. Rowcast takes the changes earlier, so the engine is left no record. */
public final class EmbeddedEngine {

    private static final Log LOG = LogFactory.getLog(EmbeddedEngine.class);

    private @Nullable DebeziumEngine<?> engine;

    /** For a subclass's task. Debezium picks its parts by the connector's class, and warns about one that it does not know. */
    public static Map<String, String> asConnector(Class<?> known, Map<String, String> settings) {
        Map<String, String> changed = new HashMap<>(settings);
        changed.put("connector.class", known.getName());
        return changed;
    }

    /** Tells {@code ended} why, when it ends. */
    public void start(Properties properties, Consumer<Throwable> ended) {
        engine = DebeziumEngine.create(Connect.class)
                .using(properties)
                .using(EmbeddedEngine.class.getClassLoader())
                .notifying((events, committer) -> {})
                .using((success, message, error) -> ended.accept(error != null ? error : new CaptureException(message)))
                .build();
        Thread thread = new Thread(engine, "rowcast-debezium");
        thread.setDaemon(true);
        thread.start();
    }

    public void stop() {
        try {
            if (engine != null) {
                engine.close();
            }
        } catch (IOException | IllegalStateException e) {
            // It has ended by itself, or is still starting and fails now that its run is gone.
            LOG.debug("Debezium's engine could not be closed", e);
        }
    }
}
