package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Row;
import io.rowcast.spring.autoconfigure.RowcastKafkaAutoConfiguration;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import io.rowcast.throwaway.mysql.Product;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Topics that somebody else's connector writes, as the source. */
@ExtendWith(OutputCaptureExtension.class)
class KafkaSourceTest {

    private static final Map<String, String> QUERIES = Map.of(
            "large", "select id || ' ' || qty from stock where qty > 5",
            "empty", "select id from stock where qty is null",
            "total", "select count(*) || ' ' || coalesce(sum(qty), 0) from stock",
            "top", "select id from stock order by qty desc nulls last, id limit 3");

    private final ThrowawayKafka kafka = ThrowawayKafka.shared();
    private final String topic = "stock-" + UUID.randomUUID();

    @AutoClose
    private final Deployment app = new Deployment();

    @BeforeEach
    void createTableAndTopic() {
        app.database.execute(
                "create table stock (id int primary key, qty int); alter table stock replica identity full");
        kafka.createTopic(topic, 3, Map.of());
        app.database.useSource("kafka");
        app.add(WithKafka.class);
        app.set(
                "spring.kafka.bootstrap-servers=" + kafka.bootstrapServers(),
                "logging.level.org.apache.kafka=warn",
                "rowcast.source.kafka.topics=" + topic);
        QUERIES.forEach(
                (id, query) -> app.set(sql(id, query), option(id, "snapshot", true), option(id, "allow-reread", true)));
    }

    /** With a default, Debezium writes that in place of NULL, so its values cannot be trusted. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resultsHoldThoughDebeziumsMessagesComeTwiceAndOutOfOrder(boolean trustValues) throws Exception {
        if (!trustValues) {
            app.database.execute("alter table stock alter qty set default 4");
        }
        Random random = new Random(Long.getLong("rowcast.seed", 1));
        try (StockDebezium connector = new StockDebezium(app.database)) {
            app.start("rowcast.source.kafka.trust-values=" + trustValues);
            for (int round = 0; round < 10; round++) {
                for (int writes = 1 + random.nextInt(4); writes > 0; writes--) {
                    app.database.execute(round == 7 ? "truncate stock" : write(random));
                }
                List<String> messages = new ArrayList<>(connector.take());
                messages.addAll(new ArrayList<>(messages.subList(0, messages.size() / 2)));
                Collections.shuffle(messages, random);
                send(random.nextInt(3), messages);

                assertResults();
            }
        }
        assertThat(app.history("large")).containsOnlyOnce("RESET").anyMatch(change -> change.startsWith("DELETED"));
        assertThat(app.database.slot("slot_name")).isEmpty();
    }

    @Test
    void trustedValuesSpareTheQueriesThatTheyDoNotConcern() {
        app.start("rowcast.source.kafka.trust-values=true");
        app.write();
        app.database.execute("insert into stock values (1, 9), (2, 1)");

        send(0, List.of(inserted(2, 1, null)));

        app.write();
        assertThat(app.result("total")).containsExactly("2 10");
        assertThat(app.result("large")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void maxwellsTopicsServeMySql(Product product) throws Exception {
        try (BinlogSite site = new BinlogSite(product, "create table stock (id int primary key, qty int)")) {
            site.start(DatabaseSite.application(site.url(), WithKafka.class)
                    .properties(
                            "spring.kafka.bootstrap-servers=" + kafka.bootstrapServers(),
                            "logging.level.org.apache.kafka=warn",
                            "rowcast.source.type=kafka",
                            "rowcast.source.tables=stock",
                            "rowcast.source.kafka.topics=" + topic,
                            "rowcast.source.kafka.format=maxwell",
                            "rowcast.source.kafka.trust-values=true"));
            Mirror<Row> large = site.follow("select id, qty from stock where qty > 5");
            Mirror<Row> total = site.follow("select sum(qty) from stock");
            String update = """
                    {"database": "%s", "table": "stock", "type": "update", "xid": 7, "commit": true,
                     "data": {"id": 1, "qty": %d}, "old": {"qty": %d}}""";
            String database = site.jdbc().queryForObject("select database()", String.class);
            site.execute("insert into stock values (1, 1)", "update stock set qty = 2");

            send(0, List.of(update.formatted(database, 2, 1)));
            site.sync();
            assertThat(total.texts()).containsExactly("2");

            site.execute("update stock set qty = 9");
            send(0, List.of(update.formatted(database, 2, 1)));
            site.sync();
            assertThat(large.texts()).as("which that message does not concern").isEmpty();

            send(1, List.of(update.formatted(database, 9, 2)));
            site.sync();
            assertThat(large.texts()).containsExactly("1 9");
            assertThat(site.failures()).isEmpty();
        }
    }

    @Test
    void messageThatOvertakesItsCommitWaitsForIt() throws Exception {
        app.start();
        try (Connection open = app.database.begin("insert into stock values (1, 9)");
                ResultSet id = open.createStatement().executeQuery("select pg_current_xact_id()")) {
            id.next();
            send(0, List.of(inserted(1, 9, id.getString(1))));
            assertResults();

            open.commit();
        }

        eventually(() -> assertThat(app.result("large")).containsExactly("1 9"));
    }

    @Test
    void nothingIsLostToARestartAnUnreadableMessageOrAChangedTopic(CapturedOutput log) {
        app.start();
        app.stop();
        app.database.execute("insert into stock values (1, 9)");
        app.start();
        assertResults();

        app.database.execute("insert into stock values (2, 8)");
        send(1, List.of("{\"hunter2\": 8}"));
        assertResults();
        assertThat(log).contains(topic + "-1@0 cannot be read", "no 'op'").doesNotContain("hunter2");

        kafka.growTopic(topic, 4);
        app.database.execute("insert into stock values (3, 7)");
        send(3, List.of(inserted(3, 7, null)));
        eventually(() -> assertThat(app.result("large")).contains("3 7"));

        app.database.execute("insert into stock values (4, 6)");
        kafka.administer(admin -> admin.deleteTopics(List.of(topic)).all());
        eventually(() -> kafka.createTopic(topic, 4, Map.of()));
        eventually(() -> assertThat(app.result("large")).contains("4 6"));
        assertThat(app.history("large")).containsOnlyOnce("RESET");
    }

    @Test
    @EnabledIfSystemProperty(named = "rowcast.seeds", matches = ".+", disabledReason = "it waits for the broker twice")
    void captureOutlastsTheBroker() {
        app.start();
        kafka.kill();
        try {
            eventually(() -> assertThat(app.detail("capture")).isEqualTo("RECONNECTING"));
        } finally {
            kafka.revive();
        }
        app.database.execute("insert into stock values (1, 9)");
        send(0, List.of(inserted(1, 9, null)));

        eventually(() -> assertThat(app.result("large")).containsExactly("1 9"));
        eventually(() -> assertThat(app.detail("capture")).isEqualTo("CAPTURING"));
    }

    @Test
    void whatTopicsCannotServeIsRefused() {
        assertThatThrownBy(() -> app.start(option("large", "allow-reread", false)))
                .hasStackTraceContaining("order changes only per key");
        assertThatThrownBy(() -> app.start("rowcast.source.kafka.topics=misspelt"))
                .hasStackTraceContaining("lists misspelt, and the broker has no such topic");
        assertThatThrownBy(() -> app.start("rowcast.source.kafka.topics="))
                .hasStackTraceContaining("needs rowcast.source.kafka.topics");
        assertThatThrownBy(() -> app.start("rowcast.source.kafka.options.[decimal.handling.mode]=roughly"))
                .hasStackTraceContaining("cannot be 'roughly'");
        assertThatThrownBy(() -> app.database.listen(
                        Object.class, "rowcast.source.tables=stock", "rowcast.source.kafka.topics=a"))
                .hasStackTraceContaining("needs Spring Kafka");

        app.start();
        assertThatThrownBy(() -> app.database.listen(
                        WithKafka.class,
                        "rowcast.source.tables=stock",
                        "rowcast.source.kafka.topics=a",
                        "rowcast.source.setup-timeout=100ms"))
                .hasStackTraceContaining("in use by another instance");
    }

    @Test
    void switchFromOrToASlotIsAGap() {
        app.database.useSource("pgoutput");
        app.start();
        int id = 0;
        for (String type : List.of("kafka", "pgoutput")) {
            app.stop();
            app.database.execute("insert into stock values (" + ++id + ", 9)");
            app.database.useSource(type);
            app.start();
            app.write();

            assertThat(app.result("large")).hasSize(id);
            assertThat(app.history("large")).filteredOn("RESET"::equals).hasSize(1 + id);
        }
        assertThat(app.inbox.failures)
                .isNotEmpty()
                .allMatch(failure -> failure.code().equals("GAP"));
    }

    private static String write(Random random) {
        int id = random.nextInt(6);
        String qty = random.nextInt(3) == 0 ? "null" : String.valueOf(random.nextInt(12));
        return random.nextInt(4) == 0
                ? "delete from stock where id = " + id
                : "insert into stock values (" + id + ", " + qty + ") on conflict (id) do update set qty = " + qty;
    }

    private static String inserted(int id, int qty, String transaction) {
        return """
                {"op": "c", "after": {"id": %d, "qty": %d}, "source": {"schema": "public", "table": "stock", "txId": %s}}
                """.formatted(id, qty, transaction);
    }

    private void send(int partition, List<String> messages) {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka.bootstrapServers()),
                new StringSerializer(),
                new StringSerializer())) {
            for (int i = 0; i < messages.size(); i++) {
                producer.send(new ProducerRecord<>(topic, i == 0 ? partition : i % 3, "key", messages.get(i)));
            }
        }
    }

    private void assertResults() {
        app.write();
        QUERIES.forEach((id, query) ->
                assertThat(app.result(id)).as(id).containsExactlyInAnyOrderElementsOf(app.database.query(query)));
        assertThat(app.inbox.failures).isEmpty();
    }

    @ImportAutoConfiguration(RowcastKafkaAutoConfiguration.class)
    static class WithKafka {}
}
