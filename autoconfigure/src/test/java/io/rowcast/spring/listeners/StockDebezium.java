package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Debezium's own connector on a test's database, giving the values that Kafka Connect would write to a topic. */
final class StockDebezium implements AutoCloseable {

    private static final String MARKER = "caught up";

    private final TestDatabase database;
    private final BlockingQueue<ChangeEvent<String, String>> events = new LinkedBlockingQueue<>();
    private final DebeziumEngine<ChangeEvent<String, String>> engine;

    StockDebezium(TestDatabase database) {
        this.database = database;
        String slot = "stock_" + database.name();
        database.execute(
                "create publication dbz_publication for all tables",
                "select pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "name",
                slot,
                "connector.class",
                "io.debezium.connector.postgresql.PostgresConnector",
                "offset.storage",
                "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "database.hostname",
                "127.0.0.1",
                "database.port",
                String.valueOf(
                        URI.create(database.url().substring("jdbc:".length())).getPort()),
                "database.user",
                "postgres",
                "database.dbname",
                database.name(),
                "plugin.name",
                "pgoutput",
                "slot.name",
                slot,
                "topic.prefix",
                slot));
        properties.putAll(Map.of(
                "snapshot.mode", "no_data",
                "skipped.operations", "none",
                "schema.include.list", "public",
                "poll.interval.ms", "10"));
        engine = DebeziumEngine.create(Json.class)
                .using(properties)
                .notifying(events::add)
                .build();
        new Thread(engine).start();
    }

    /** For all that has been committed since the last call. A tombstone is null. */
    List<String> take() throws InterruptedException {
        database.execute("select pg_logical_emit_message(true, '" + MARKER + "', '')");
        List<String> values = new ArrayList<>();
        while (true) {
            ChangeEvent<String, String> event = events.poll(1, TimeUnit.MINUTES);
            assertThat(event).as("Debezium's next message").isNotNull();
            if (String.valueOf(event.value()).contains(MARKER)) {
                return values;
            }
            values.add(event.value());
        }
    }

    @Override
    public void close() throws IOException {
        engine.close();
    }
}
