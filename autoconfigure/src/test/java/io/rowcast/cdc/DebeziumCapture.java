package io.rowcast.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Writes the files that the core's tests read as Debezium's output: what the real connector and Kafka Connect's converter
 * make of their workload. Run it on this module's test class path, in the repository's root.
 */
public final class DebeziumCapture {

    static final Path FOLDER = Path.of("src/test/resources/io/rowcast/cdc");

    private DebeziumCapture() {}

    public static void main(String[] args) throws Exception {
        capture("defaults", Map.of("provide.transaction.metadata", "true", "heartbeat.interval.ms", "60000"));
        capture(
                "strings",
                Map.of(
                        "decimal.handling.mode", "string",
                        "interval.handling.mode", "string",
                        "time.precision.mode", "isostring",
                        "binary.handling.mode", "hex"));
        capture("connect", Map.of("decimal.handling.mode", "double", "time.precision.mode", "connect"));
        System.exit(0);
    }

    private static void capture(String name, Map<String, String> options) throws Exception {
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        String database = server.createDatabase();
        server.execute(database, Files.readString(FOLDER.resolve("schema.sql")));
        server.execute(database, "create publication dbz_publication for all tables");
        server.execute(database, "select pg_create_logical_replication_slot('" + name + "', 'pgoutput')");
        Files.readAllLines(FOLDER.resolve("workload.sql")).forEach(line -> server.execute(database, line));
        server.execute(database, "select pg_logical_emit_message(false, 'the end', '')");

        Properties properties = new Properties();
        properties.putAll(Map.of(
                "name", name,
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "database.hostname", "127.0.0.1",
                "database.port", String.valueOf(server.port()),
                "database.user", "postgres",
                "database.dbname", database,
                "plugin.name", "pgoutput",
                "slot.name", name,
                "topic.prefix", "shop"));
        properties.putAll(Map.of("snapshot.mode", "no_data", "skipped.operations", "none"));
        properties.putAll(options);
        List<SourceRecord> records = new CopyOnWriteArrayList<>();
        CountDownLatch ended = new CountDownLatch(1);
        try (DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine = DebeziumEngine.create(Connect.class)
                .using(properties)
                .notifying(event -> {
                    records.add(event.value());
                    if (String.valueOf(event.value().value()).contains("the end")) {
                        ended.countDown();
                    }
                })
                .build()) {
            new Thread(engine).start();
            if (!ended.await(2, TimeUnit.MINUTES)) {
                throw new IllegalStateException("Debezium has not reached the end of the workload");
            }
        }
        write(records, "debezium-" + name + "-schema.jsonl.gz", true);
        write(records, "debezium-" + name + ".jsonl.gz", false);
    }

    static void write(List<SourceRecord> records, String file, boolean schemas) throws IOException {
        try (JsonConverter converter = new JsonConverter();
                OutputStream out = new GZIPOutputStream(Files.newOutputStream(FOLDER.resolve(file)))) {
            converter.configure(Map.of("schemas.enable", schemas), false);
            for (SourceRecord record : records) {
                byte[] json = converter.fromConnectData(record.topic(), record.valueSchema(), record.value());
                out.write(json == null ? "null".getBytes(UTF_8) : json);
                out.write('\n');
            }
        }
    }
}
