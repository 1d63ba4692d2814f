package io.rowcast.cdc;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * As {@link DebeziumCapture}, for MySQL and MariaDB. Add {@code debezium-connector-mysql} and {@code
 * debezium-connector-mariadb} to the class path.
 */
public final class DebeziumMySqlCapture {

    private DebeziumMySqlCapture() {}

    public static void main(String[] args) throws Exception {
        String mySql = "io.debezium.connector.mysql.MySqlConnector";
        capture("mysql", Product.MYSQL, Map.of("connector.class", mySql, "provide.transaction.metadata", "true"));
        capture(
                "mysql-strings",
                Product.MYSQL,
                Map.of(
                        "connector.class", mySql,
                        "decimal.handling.mode", "string",
                        "bigint.unsigned.handling.mode", "precise",
                        "binary.handling.mode", "hex"));
        capture(
                "mariadb",
                Product.MARIADB,
                Map.of("connector.class", "io.debezium.connector.mariadb.MariaDbConnector"));
        System.exit(0);
    }

    private static void capture(String name, Product product, Map<String, String> options) throws Exception {
        List<SourceRecord> records = new CopyOnWriteArrayList<>();
        try (ThrowawayMySql server = ThrowawayMySql.start(product)) {
            server.execute("", "create database shop; create table shop.marks (mark varchar(10))");
            server.execute("shop", Files.readString(DebeziumCapture.FOLDER.resolve("mysql-schema.sql")));
            Properties properties = new Properties();
            properties.putAll(Map.of(
                    "name", name,
                    "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                    "schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory",
                    "database.hostname", "127.0.0.1",
                    "database.port", String.valueOf(server.port()),
                    "database.user", "root",
                    "database.server.id", "2",
                    "database.include.list", "shop",
                    "topic.prefix", name));
            properties.putAll(
                    Map.of("snapshot.mode", "no_data", "skipped.operations", "none", "database.password", ""));
            properties.putAll(options);
            try (DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine = DebeziumEngine.create(Connect.class)
                    .using(properties)
                    .notifying(event -> records.add(event.value()))
                    .build()) {
                new Thread(engine).start();
                await(server, records, "started");
                for (String transaction : Files.readAllLines(DebeziumCapture.FOLDER.resolve("mysql-workload.sql"))) {
                    server.execute("shop", "set sql_mode = ''; begin; " + transaction + "; commit");
                }
                server.execute("shop", "truncate bag");
                await(server, records, "ended");
            }
        }
        DebeziumCapture.write(records, "debezium-" + name + "-schema.jsonl.gz", true);
        DebeziumCapture.write(records, "debezium-" + name + ".jsonl.gz", false);
    }

    /** Writes to a table that the tests do not know, until Debezium tells of it. */
    private static void await(ThrowawayMySql server, List<SourceRecord> records, String mark) throws Exception {
        for (int tries = 0;
                records.stream()
                        .noneMatch(record -> String.valueOf(record.value()).contains("mark=" + mark));
                tries++) {
            if (tries == 60) {
                throw new IllegalStateException("Debezium has not " + mark);
            }
            server.execute("shop", "insert into marks values ('" + mark + "')");
            TimeUnit.SECONDS.sleep(2);
        }
    }
}
