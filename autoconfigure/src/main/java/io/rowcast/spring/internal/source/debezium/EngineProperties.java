package io.rowcast.spring.internal.source.debezium;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.postgres.CaptureTarget;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/** Debezium's configuration. */
final class EngineProperties {

    /** Among the JDBC settings, where both the connector and the connection factory can read it. */
    static final String RUN_ID = "rowcast.run";

    private EngineProperties() {}

    static Properties of(String runId, CaptureTarget target) {
        String name = target.slot().name();
        Properties properties = new Properties();
        properties.setProperty("name", name);
        properties.setProperty("topic.prefix", name);
        properties.setProperty("custom.metric.tags", "run=" + runId);
        properties.setProperty("connector.class", TextConnector.class.getName());

        properties.setProperty("database.connection.factory.class", EngineConnectionFactory.class.getName());
        properties.setProperty("database." + RUN_ID, runId);
        properties.setProperty("database.dbname", target.database());
        // Debezium insists on these, but the connection factory does not read them.
        properties.setProperty("database.hostname", "unused.invalid");
        properties.setProperty("database.user", "unused");

        properties.setProperty("plugin.name", "pgoutput");
        properties.setProperty("slot.name", name);
        properties.setProperty("publication.name", name);
        properties.setProperty("publication.autocreate.mode", "disabled");
        properties.setProperty("snapshot.mode", "configuration_based");
        properties.setProperty("snapshot.mode.configuration.based.start.stream", "true");
        // It stays empty, because no record is ever marked as processed.
        properties.setProperty("offset.storage", MemoryOffsetBackingStore.class.getName());
        // The source reconnects, because only it knows where the last whole transaction ended.
        properties.setProperty("errors.max.retries", "0");
        properties.setProperty("slot.max.retries", "0");
        properties.setProperty("status.update.interval.ms", "2000");
        // Otherwise the driver could confirm the position of a keep-alive, which is past what has been released.
        properties.setProperty("lsn.flush.mode", "connector");

        properties.setProperty(
                "table.include.list",
                target.tables().keySet().stream().map(EngineProperties::pattern).collect(Collectors.joining(",")));
        properties.setProperty("table.ignore.builtin", "false");
        properties.setProperty("skipped.operations", "none");

        // The run takes the decoded messages, so the engine only waits for records. It stops between two waits.
        properties.setProperty("poll.interval.ms", "250");
        properties.setProperty("statistics.metrics.enabled", "false");
        properties.setProperty("record.processing.threads", "1");
        return properties;
    }

    private static String pattern(Table table) {
        return NamePatterns.exactly(table.schema() + "." + table.name());
    }
}
