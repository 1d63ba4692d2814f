package io.rowcast.spring.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import io.rowcast.engine.StoredBatch;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.kafka.TopicOptions.Decimals;
import io.rowcast.spring.internal.kafka.TopicOptions.Format;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;
import org.assertj.core.api.SoftAssertions;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Debezium itself is the oracle: it captures the same writes, with its default settings. */
@Timeout(300)
class DebeziumEnvelopeTest {

    /** Type and text. */
    private static final List<String[]> VALUES =
            """
            boolean          | t
            smallint         | -32768
            bigint           | 9007199254740993
            real             | 0.1
            real             | NaN
            double precision | 1e+20
            double precision | -Infinity
            numeric(38,10)   | 98765432109876543210.0000000001
            numeric(5,2)     | -1.50
            numeric(5)       | 128
            numeric(5,2)     | NaN
            numeric          | 1.2300
            numeric          | 1200
            numeric          | 0.00
            numeric          | NaN
            text             | a "b" é😀
            varchar(5)       | a
            char(3)          | abc
            uuid             | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
            json             | {"a":  1}
            jsonb            | {"a": [1, 2.50]}
            bytea            | \\x00ff10
            date             | 2024-02-29
            date             | 1500-03-01
            time             | 13:05:09.25
            time             | 24:00:00
            time(3)          | 13:05:09.25
            time(0)          | 13:05:09
            timestamp        | 2024-02-29 13:05:09.123456
            timestamp        | 1969-12-31 23:59:59.5
            timestamp        | infinity
            timestamp        | -infinity
            timestamp(3)     | 2024-02-29 13:05:09.123
            timestamp(3)     | infinity
            timestamp(3)     | -infinity
            timestamp(0)     | 2024-02-29 13:05:09
            timestamptz      | 2024-02-29 13:05:09.25+02
            timestamptz      | 2024-02-29 13:05:00+00
            timestamptz(3)   | 2024-02-29 13:05:09.1+00
            timestamptz(0)   | 2024-02-29 13:05:09+00
            timestamptz      | infinity
            interval         | 1 year 2 mons 3 days 04:05:06.78
            interval         | -00:00:01.5
            integer[]        | {1,NULL,3}
            text[]           | {a,"b c"}
            numeric(5,2)[]   | {1.50}
            uuid[]           | {a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}
            date[]           | {2024-02-29}
            timestamp[]      | {"2024-02-29 13:05:09.123456"}
            timestamptz[]    | {"2024-02-29 13:05:09.25+00"}
            inet             | 10.0.0.1
            """.lines().map(line -> line.split(" *\\| ")).toList();

    private static final String DDL = IntStream.range(0, VALUES.size())
            .mapToObj(i -> ", c" + i + " " + VALUES.get(i)[0])
            .collect(Collectors.joining("", "create table sample (id int primary key, n int", ")"));

    private final Batches batches = new Batches(DDL, "sample", "select * from sample");
    private final Table sample = batches.table();

    @ParameterizedTest
    @CsvSource({"PRECISE, true", "STRING, false", "DOUBLE, false"})
    void messagesAreThoseOfDebezium(Decimals decimals, boolean schemas) throws Exception {
        List<ChangeEvent<String, String>> expected = capture(decimals, schemas);
        Messages messages = messages(new TopicOptions.Debezium(schemas, decimals, true, "shop", "db"));
        List<ProducerRecord<byte[], byte[]>> actual = Stream.of(
                        sample.insert(row(1, 1)),
                        sample.update(row(1, 1), row(1, 2)),
                        sample.update(row(1, 2), row(2, 2)),
                        sample.delete(row(2, 2)))
                .flatMap(change -> of(messages, batches.commit(change)))
                .toList();

        assertThat(actual).hasSameSizeAs(expected);
        SoftAssertions all = new SoftAssertions();
        for (int i = 0; i < actual.size(); i++) {
            // To the byte, or a key would move to another partition.
            all.assertThat(new String(actual.get(i).key(), UTF_8))
                    .isEqualTo(expected.get(i).key());
            if (expected.get(i).value() == null) {
                all.assertThat(actual.get(i).value()).isNull();
            } else {
                JsonNode ours = JsonMapper.shared().readTree(actual.get(i).value());
                compare(all, ours, JsonMapper.shared().readTree(expected.get(i).value()), schemas);
            }
        }
        all.assertAll();
    }

    @Test
    void kafkaConnectReadsEveryKindOfMessage() {
        Messages messages = messages(new TopicOptions.Debezium(true, Decimals.PRECISE, true, "shop", "db"));
        List<ProducerRecord<byte[], byte[]>> sent = Stream.of(sample.insert(row(1, 1)), sample.truncate())
                .flatMap(change -> of(messages, batches.commit(change)))
                .toList();

        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", true), false);
            List<Struct> values = sent.stream()
                    .map(message -> (Struct)
                            converter.toConnectData("t", message.value()).value())
                    .toList();
            assertThat(values).extracting(value -> value.get("op")).containsExactly("c", "t", "t");
            assertThat(values.get(0).getStruct("after").get("c7")).isEqualTo(new BigDecimal(VALUES.get(7)[1]));
            assertThat(values.get(0).getStruct("source").get("lsn")).isEqualTo((1L << 32) + 1);
            assertThat(sent)
                    .extracting(message ->
                            converter.toConnectData("t", message.key()).value().toString())
                    .containsExactly("Struct{id=1}", "Struct{rowcast_reset=sub}", "Struct{rowcast_reset=sub}");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select id as number, c15 as id from sample | \\{"id":1}
            select c15 from sample                     | \\{"rowcast_key":"[^"]+"}
            """)
    void keyHasItsOwnTypesWhateverIsSelected(String sql, String key) {
        Batches selected = new Batches(DDL, "sample", sql);
        Messages messages = messages(new TopicOptions.Debezium(false, Decimals.PRECISE, true, "shop", "db"));

        assertThat(of(messages, selected.commit(selected.table().insert(row(1, 1)))))
                .singleElement()
                .satisfies(
                        message -> assertThat(new String(message.key(), UTF_8)).matches(key));
    }

    @Test
    void truncatesCanBeLeftOut() {
        Messages messages = messages(new TopicOptions.Debezium(false, Decimals.PRECISE, false, "shop", "db"));
        assertThat(of(messages, batches.commit(sample.truncate()))).isEmpty();
    }

    private static void compare(SoftAssertions all, JsonNode ourMessage, JsonNode theirMessage, boolean schemas) {
        JsonNode ours = schemas ? ourMessage.get("payload") : ourMessage;
        JsonNode theirs = schemas ? theirMessage.get("payload") : theirMessage;
        all.assertThat(ours.propertyNames()).containsExactlyInAnyOrderElementsOf(theirs.propertyNames());
        all.assertThat(theirs.get("source").propertyNames())
                .containsAll(ours.get("source").propertyNames());
        for (String path : List.of("/op", "/source/name", "/source/schema", "/source/table", "/source/snapshot")) {
            all.assertThat(ours.at(path).toString())
                    .as(path)
                    .isEqualTo(theirs.at(path).toString());
        }
        for (int i = 0; i < VALUES.size(); i++) {
            String label = String.join(" ", VALUES.get(i));
            for (String path : List.of("/before/c" + i, "/after/c" + i)) {
                all.assertThat(ours.at(path).toString())
                        .as(label)
                        .isEqualTo(theirs.at(path).toString());
            }
            String field = "/schema/fields/1/fields/" + (i + 2);
            all.assertThat(withoutDoc(ourMessage.at(field))).as(label).isEqualTo(withoutDoc(theirMessage.at(field)));
        }
        for (String path : List.of("/schema/name", "/schema/fields/0/name", "/schema/fields/2/name")) {
            all.assertThat(ourMessage.at(path).toString())
                    .isEqualTo(theirMessage.at(path).toString());
        }
    }

    private static String withoutDoc(JsonNode schema) {
        return schema.toString().replaceAll("\"doc\":\"[^\"]*\",", "");
    }

    private Messages messages(TopicOptions.Debezium options) {
        return new Messages(
                "sub",
                "t",
                List.of(sample),
                new TopicOptions(Format.DEBEZIUM, List.of(), true, Map.of(), null, options));
    }

    /** As for a topic of two partitions. */
    private static Stream<ProducerRecord<byte[], byte[]>> of(Messages messages, StoredBatch batch) {
        return IntStream.range(0, batch.changes().size())
                .mapToObj(index -> messages.of(messages.outgoing(batch, 0), index, () -> 2))
                .flatMap(List::stream);
    }

    private static Object[] row(int id, int n) {
        return Stream.concat(Stream.of(id, n), VALUES.stream().map(value -> value[1]))
                .toArray();
    }

    private static List<ChangeEvent<String, String>> capture(Decimals decimals, boolean schemas) throws Exception {
        List<ChangeEvent<String, String>> events = new CopyOnWriteArrayList<>();
        try (TestDatabase database = new TestDatabase()) {
            database.execute(DDL, "alter table sample replica identity full");
            DebeziumEngine<ChangeEvent<String, String>> engine = DebeziumEngine.create(Json.class)
                    .using(settings(database, decimals, schemas))
                    .notifying((ChangeEvent<String, String> event) -> events.add(event))
                    .build();
            Thread thread = new Thread(engine);
            thread.start();
            try (engine) {
                Awaitility.await()
                        .atMost(Duration.ofMinutes(2))
                        .until(() -> database.slot("active and confirmed_flush_lsn is not null")
                                .contains("t"));
                database.execute(
                        VALUES.stream()
                                .map(value -> ", '" + value[1] + "'")
                                .collect(Collectors.joining("", "insert into sample values (1, 1", ")")),
                        "update sample set n = 2",
                        "update sample set id = 2",
                        "delete from sample");
                Awaitility.await().atMost(Duration.ofMinutes(2)).until(() -> events.size() >= 7);
            }
            thread.join();
        }
        return events;
    }

    private static Properties settings(TestDatabase database, Decimals decimals, boolean schemas) {
        URI address = URI.create(database.urlWithoutUser().substring("jdbc:".length()));
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "name", database.name(),
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "database.hostname", address.getHost(),
                "database.port", Integer.toString(address.getPort()),
                "database.user", "postgres",
                "database.dbname", address.getPath().substring(1),
                "plugin.name", "pgoutput",
                "slot.name", database.name(),
                "offset.storage", MemoryOffsetBackingStore.class.getName(),
                "snapshot.mode", "no_data"));
        settings.putAll(Map.of(
                "topic.prefix",
                "shop",
                "poll.interval.ms",
                "50",
                "decimal.handling.mode",
                decimals.name().toLowerCase(Locale.ROOT),
                "converter.schemas.enable",
                Boolean.toString(schemas)));
        return settings;
    }
}
