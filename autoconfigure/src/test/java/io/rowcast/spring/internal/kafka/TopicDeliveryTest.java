package io.rowcast.spring.internal.kafka;

import static io.rowcast.spring.internal.kafka.Batches.header;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.autoconfigure.RowcastAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastKafkaAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastSubscribersAutoConfiguration;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** From a real database to a real broker, in a whole application. */
@Timeout(400)
@ExtendWith(OutputCaptureExtension.class)
class TopicDeliveryTest {

    private static final ThrowawayKafka KAFKA = ThrowawayKafka.shared();
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final TestDatabase database = new TestDatabase();
    private final String rows = database.name() + "-rows";
    private final String pairs = database.name() + "-pairs";
    private final String totals = database.name() + "-totals";

    @BeforeEach
    void createLedger() {
        database.execute("create table ledger (id bigint primary key, amount numeric(38,10), note text)");
    }

    @AfterEach
    void stop() {
        database.close();
        KAFKA.revive();
    }

    @Test
    void everyDigitArrivesAlsoAfterARestart() {
        String[] subscriptions = {
            "rowcast.subscriptions.rows.sql=select id, amount from ledger",
            "rowcast.subscriptions.rows.topic=" + rows,
            "rowcast.subscriptions.total.sql=select sum(amount) from ledger",
            "rowcast.subscriptions.total.topic=" + totals,
            "rowcast.subscriptions.pairs.sql=select a.id, b.id from ledger a left join ledger b on b.id = a.id - 9007199254740991 where a.id > 2",
            "rowcast.subscriptions.pairs.topic=" + pairs,
            "rowcast.subscriptions.pairs.kafka.format=debezium"
        };
        try (ConfigurableApplicationContext application = start(subscriptions)) {
            sync(application);
            database.execute("insert into ledger values (9007199254740993, 98765432109876543210.0000000001)");
            sync(application);
        }
        database.execute("insert into ledger values (2, 0.0000000001)");
        try (ConfigurableApplicationContext application = start(subscriptions)) {
            sync(application);
        }

        assertThat(KAFKA.read(rows))
                .extracting(ConsumerRecord::key)
                .containsExactly("{\"id\":9007199254740993}", "{\"id\":2}");
        assertThat(KAFKA.read(rows).get(0).value())
                .contains("\"row\":{\"id\":9007199254740993,\"amount\":98765432109876543210.0000000001}");
        assertThat(KAFKA.read(totals))
                .extracting(message -> message.value().replaceAll(".*\"row\":(.*),\"previous.*", "$1"))
                .containsExactly(
                        "null",
                        "{\"sum\":null}",
                        "{\"sum\":98765432109876543210.0000000001}",
                        "{\"sum\":98765432109876543210.0000000002}");
        assertThat(KAFKA.read(pairs))
                .extracting(message -> message.key()
                        + message.value().replaceAll(".*\"after\":(.*),\"source.*\"op\":\"(.).*", " $2 $1"))
                .containsExactly(
                        "{\"id\":9007199254740993} c {\"id\":9007199254740993,\"id_2\":null}",
                        "{\"id\":9007199254740993} u {\"id\":9007199254740993,\"id_2\":2}");
    }

    @Test
    void outageAcrossARestartLosesNothingAndHoldsUpNobody(CapturedOutput log) {
        String[] subscription = {
            "rowcast.subscriptions.rows.sql=select * from ledger",
            "rowcast.subscriptions.rows.topic=" + rows,
            "spring.kafka.producer.properties.max.block.ms=1000"
        };
        KAFKA.kill();
        try (ConfigurableApplicationContext application = start(subscription)) {
            List<Object> heard = new CopyOnWriteArrayList<>();
            application
                    .getBean(Rowcast.class)
                    .subscribe(LiveQuery.sql("select id from ledger").durable("other"), heard::add);
            database.execute("insert into ledger values (1, 1, 'confidential')", "insert into ledger values (2, 1)");
            Awaitility.await()
                    .atMost(PATIENCE)
                    .until(() -> heard.size() == 2 && log.getAll().contains("did not take change"));
        }
        try (ConfigurableApplicationContext application = start(subscription)) {
            database.execute("delete from ledger where id = 1");
            KAFKA.revive();
            sync(application);
        }

        assertThat(KAFKA.read(rows).stream()
                        .map(message -> header(message, "rowcast_sequence") + message.key())
                        .distinct())
                .containsExactly("1{\"id\":1}", "2{\"id\":2}", "3{\"id\":1}");
        assertThat(log).doesNotContain("confidential");
    }

    @Test
    void debeziumsSnapshotIsReadsWithoutATruncate() {
        database.execute("insert into ledger values (1, 1), (2, 2)");
        try (ConfigurableApplicationContext application = start(
                "rowcast.subscriptions.rows.sql=select id, amount as due from ledger",
                "rowcast.subscriptions.rows.snapshot=true",
                "rowcast.subscriptions.rows.topic=" + rows,
                "rowcast.subscriptions.rows.kafka.format=debezium")) {
            sync(application);
            database.execute("delete from ledger where id = 1", "truncate ledger");
            sync(application);
        }

        List<ConsumerRecord<String, String>> messages = KAFKA.read(rows);
        assertThat(messages)
                .extracting(message -> message.value() == null
                        ? "tombstone"
                        : message.value().replaceAll(".*\"snapshot\":\"(\\w+).*\"op\":\"(.).*", "$2 $1"))
                .containsExactly("r true", "r last", "d false", "tombstone", "t false");
        assertThat(messages.get(2).value())
                .contains("\"before\":{\"id\":1,\"due\":\"AlQL5AA=\"}", "\"table\":\"ledger\"");
    }

    @Test
    void expiredWindowGetsNoTombstone() {
        database.execute("create table visit (id int primary key, at timestamptz)");
        try (ConfigurableApplicationContext application = start(
                "rowcast.kafka.tombstones=true",
                "rowcast.subscriptions.visits.sql=select window_start, count(*) from tumble(visit, at, '1 SECOND')"
                        + " group by window_start",
                "rowcast.subscriptions.visits.retention=1s",
                "rowcast.subscriptions.visits.topic=" + totals)) {
            sync(application);
            database.execute("insert into visit values (1, now() + interval '3 seconds')");
            Awaitility.await().atMost(PATIENCE).until(() -> KAFKA.read(totals).size() >= 3);
            sync(application);
        }

        assertThat(KAFKA.read(totals))
                .hasSize(3)
                .last()
                .extracting(ConsumerRecord::value)
                .asString()
                .contains("EXPIRED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rowcast.subscriptions.rows.topic=paid orders         | paid orders
            rowcast.subscriptions.rows.kafka.format=debezium     | 'rows'
            rowcast.kafka.subscriptions.rwos.format=debezium     | 'rwos'
            """)
    void badTopicOrOptionsWithoutOneFailTheStart(String property, String cause) {
        assertThatThrownBy(() -> start("rowcast.subscriptions.rows.sql=select * from ledger", property)
                        .close())
                .hasStackTraceContaining(cause)
                .hasStackTraceContaining("topic");
    }

    @Test
    void keyThatTheQueryLacksFailsTheStart() {
        assertThatThrownBy(() -> start(
                                "rowcast.subscriptions.rows.sql=select id, note from ledger",
                                "rowcast.subscriptions.rows.topic=" + rows,
                                "rowcast.subscriptions.rows.kafka.key=ntoe")
                        .close())
                .hasStackTraceContaining("kafka.key has 'ntoe', which is none of its columns [id, note]");
    }

    private ConfigurableApplicationContext start(String... properties) {
        return database.start(
                new SpringApplicationBuilder(Application.class)
                        .properties(
                                "spring.kafka.bootstrap-servers=" + KAFKA.bootstrapServers(),
                                "rowcast.delivery.max-retry-delay=2s"),
                properties);
    }

    private static void sync(ConfigurableApplicationContext application) {
        application.getBean(Rowcast.class).sync(PATIENCE);
    }

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        RowcastAutoConfiguration.class,
        RowcastSubscribersAutoConfiguration.class,
        RowcastKafkaAutoConfiguration.class
    })
    static class Application {}
}
