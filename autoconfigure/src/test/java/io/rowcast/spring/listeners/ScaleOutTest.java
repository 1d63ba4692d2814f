package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.live.Inventory;
import io.rowcast.spring.internal.operations.ParkedView;
import io.rowcast.spring.internal.operations.RowcastEndpoint;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.Cluster;
import io.rowcast.throwaway.common.ReservedPort;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import io.rowcast.throwaway.mysql.Product;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;

/** Instances of {@code rowcast.cluster.mode=kafka} in one JVM, on a real broker. {@code ReplicasTest} kills and pauses them. */
class ScaleOutTest {
    private static final int SHARDS = 4;
    private static final Map<String, String> QUERIES = Map.of(
            "large", "select id || ' ' || length(note) from stock where qty > 5",
            "total", "select sum(qty) from stock",
            "counts", "select count(*) from stock group by shelf",
            "top", "select id from stock order by qty desc, id limit 3",
            "named", "select h.name from stock s join shelf h on h.id = s.shelf where s.qty = 3",
            "most", "select max(qty) from stock group by shelf");

    private final ThrowawayKafka kafka = ThrowawayKafka.shared();
    private final String prefix = "scale-" + UUID.randomUUID();
    private final String transactions = prefix + ".transactions";
    private final Deployment.Inbox inbox = new Deployment.Inbox();
    private final Picky picky = new Picky();
    private final List<ConfigurableApplicationContext> instances = new ArrayList<>();
    private final Random random = new Random(Long.getLong("rowcast.seed", 1));

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @BeforeEach
    void createTables() {
        database.useSource("pgoutput");
        database.execute("""
                create table shelf (id int primary key, name text);
                create table stock (id int primary key, shelf int, qty int, note text default '');
                insert into shelf values (0, 'low'), (1, 'middle'), (2, 'high');
                insert into stock select n, n % 3, n % 10 from generate_series(1, 20) n""");
    }

    @Test
    void oneInstancesSubscriptionsAreSpreadAndMovedWithoutAReset() {
        kafka.createTopic(transactions, 1, Map.of("max.message.bytes", "4096"));
        start("rowcast.cluster.mode=database");
        writeAndCompare();
        stop(0);
        write();

        start();
        writeAndCompare();
        Mirror<Row> session = new Mirror<>();
        start().getBean(Rowcast.class)
                .subscribe(LiveQuery.sql(QUERIES.get("large")).withSnapshot(), session);
        writeUntilSpread();
        // Far more than a message holds: in all, and in one row.
        database.execute("insert into stock select n, n % 3, n % 10 from generate_series(100, 3000) n;"
                + " update stock set qty = 9, note = (select string_agg(md5(n::text), '') from generate_series(1, 999) n)"
                + " where id = 100");
        writeAndCompare();

        assertThat(instances.get(0).getBean(Cluster.class).standing().isHolder())
                .isTrue();
        stop(0);
        writeUntilSpread();
        writeAndCompare();

        assertThat(instances
                        .get(0)
                        .getBean("rowcastHealthIndicator", HealthIndicator.class)
                        .health()
                        .getDetails())
                .containsEntry("shards", List.of(0, 1, 2, 3))
                .extractingByKey("durable", InstanceOfAssertFactories.MAP)
                .containsEntry("subscriptions", (long) QUERIES.size());
        assertThat(session.texts()).containsExactlyInAnyOrderElementsOf(database.query(QUERIES.get("large")));
        assertThat(session.history()).containsOnlyOnce("RESET");
        QUERIES.keySet().forEach(id -> assertThat(inbox.of(id).history()).as(id).containsOnlyOnce("RESET"));
        assertThat(inbox.failures).isEmpty();
        stop(0);
        assertThatThrownBy(() -> start("rowcast.cluster.mode=database"))
                .hasStackTraceContaining("has been split among instances for rowcast.cluster.mode=kafka");
    }

    @Test
    void aLaterReleaseAndAMigrationResetOnlyWhatTheyConcern() {
        Mirror<Row> session = new Mirror<>();
        start().getBean(Rowcast.class).subscribe(LiveQuery.sql("select id from stock where id >= 50"), session);
        database.execute("create table note (id int primary key)", "alter table stock add zone int default 4");

        start(sql("notes", "select id from note"), sql("zones", "select id, zone from stock where id = 50"));
        database.execute("insert into note values (1)", "insert into stock values (50, 1, 1)");

        eventually(() -> assertThat(inbox.of("notes").history()).containsExactly("INSERTED 1"));
        eventually(() -> assertThat(inbox.of("zones").history()).containsExactly("INSERTED 50 4"));

        database.execute("alter table stock drop zone", "insert into stock values (51, 1, 1)");

        eventually(() -> assertThat(session.history()).containsExactly("INSERTED 50", "INSERTED 51"));
        eventually(() ->
                assertThat(inbox.failures).anyMatch(failure -> failure.message().contains("zone")));
        writeAndCompare();
        assertThat(inbox.failures).allMatch(failure -> failure.subscription().equals("zones"));
        QUERIES.keySet().forEach(id -> assertThat(inbox.of(id).history()).as(id).containsOnlyOnce("RESET"));

        database.execute("alter table stock alter qty type bigint using qty + 1");
        writeAndCompare();
        database.execute("create table draft () inherits (note)");
        eventually(() -> assertThat(inbox.failures).anyMatch(failure -> "notes".equals(failure.subscription())));
        writeAndCompare();
        database.execute("drop table draft");
        eventually(() -> assertThat(inbox.of("notes").history()).contains("RESET"));
        assertThat(inbox.of("counts").history()).containsOnlyOnce("RESET");
    }

    @Test
    void eachInstanceOperatesEverySubscriptionAndADroppedTableFailsOnlyItsOwn() {
        String topic = prefix + ".rows";
        String[] declared = {
            sql("picky", "select id from stock where id >= 100"),
            option("picky", "snapshot", true),
            sql("sent", "select id from stock where id >= 100"),
            option("sent", "topic", topic),
            "rowcast.delivery.max-attempts=1"
        };
        start(declared);
        start(declared);
        writeUntilSpread();
        List<String> taken = new ArrayList<>();
        int row = 100;
        for (ConfigurableApplicationContext instance : instances) {
            RowcastEndpoint endpoint = endpointOf(instance);
            picky.refusing = true;
            database.execute("insert into stock values (" + row + ", 0, 0), (" + (row + 1) + ", 0, 0)");
            instance.getBean(Rowcast.class).sync(Applications.PATIENCE);
            picky.refusing = false;
            List<ParkedView> parked = ((RowcastEndpoint.One)
                            endpoint.read("picky", null, null, null).getBody())
                    .parked();
            assertThat(parked).hasSize(2);
            assertThat(act(endpoint, "picky", "discard", parked.get(0).change()))
                    .isEqualTo(Map.of("discarded", 1));
            assertThat(act(endpoint, "picky", "retry", parked.get(1).change())).isEqualTo(Map.of("handled", 1));
            taken.add("INSERTED " + (row + 1));
            assertThat(picky.taken).isEqualTo(taken);

            act(endpoint, "total", "pause", null);
            List<String> before = inbox.of("total").history();
            database.execute("update stock set qty = qty + 1 where id < 100");
            DurableSubscriptions stored = instance.getBean(DurableSubscriptions.class);
            eventually(() -> assertThat(stored.find("total").orElseThrow())
                    .matches(status -> status.paused() && status.backlogBytes() > 0));
            act(endpoint, "total", "rebuild", null);
            assertThat(inbox.of("total").history()).isEqualTo(before);
            act(endpoint, "total", "resume", null);
            writeAndCompare();
            row += 2;
        }
        assertThat(inbox.of("total").history()).filteredOn("RESET"::equals).hasSize(1 + instances.size());

        database.execute("drop table shelf", "insert into stock values (" + row + ", 0, 0)");
        for (ConfigurableApplicationContext instance : instances) {
            eventually(() -> assertThat(
                            endpointOf(instance).read(null, null, null, true).getBody())
                    .isInstanceOfSatisfying(
                            RowcastEndpoint.Page.class,
                            page -> assertThat(page.subscriptions())
                                    .map(one -> one.id() + " " + one.failure().code())
                                    .containsExactly("named UNKNOWN_TABLE")));
        }
        eventually(() -> assertThat(picky.taken).endsWith("INSERTED 104"));
        database.execute("create table shelf as select 1 as id, 'new' as name; alter table shelf add primary key (id);"
                + " update stock set shelf = 1, qty = 3 where id = 100");
        eventually(() -> assertThat(inbox.of("named").texts()).contains("new"));
        stop(0);
        database.execute("insert into stock values (105, 0, 0)");
        writeAndCompare();
        assertThat(inbox.of("counts").history()).containsOnlyOnce("RESET");
        assertThat(kafka.readCommitted(topic).stream().map(ConsumerRecord::key).distinct())
                .containsExactlyElementsOf(IntStream.rangeClosed(100, 105)
                        .mapToObj(id -> "{\"id\":" + id + "}")
                        .toList());
    }

    @Test
    void aRenamedOrEditedSubscriptionStaysInItsShard() {
        assertThat(shardOf("few")).isNotEqualTo(shardOf("scarce"));
        start(sql("few", "select id from stock where qty = 100"));
        stop(0);
        database.execute("insert into stock values (50, 1, 100)");
        start(sql("scarce", "select id from stock where qty = 100"), option("scarce", "former-ids", "few"));
        eventually(() -> assertThat(inbox.of("scarce").history()).contains("INSERTED 50"));
        stop(0);

        DurableSubscriptions stored =
                start(sql("scarce", "select id from stock where qty = 200")).getBean(DurableSubscriptions.class);
        database.execute("insert into stock values (51, 1, 100), (52, 1, 200)");
        writeAndCompare();

        assertThat(inbox.of("scarce").history().stream().distinct()).containsExactly("INSERTED 50", "INSERTED 52");
        assertThat(stored.list().map(DurableSubscriptions.Status::id))
                .hasSize(QUERIES.size() + 1)
                .contains("scarce");
    }

    @Test
    void onMariaDbTheNextHolderGoesOnInTheBinaryLog() throws SQLException {
        try (BinlogSite site = new BinlogSite(Product.MARIADB, "create table stock (id int primary key, qty int)")) {
            Supplier<ConfigurableApplicationContext> instance = () -> inKafkaMode(DatabaseSite.application(site.url()))
                    .properties(sql("total", "select sum(qty) from stock"), option("total", "snapshot", true))
                    .run();
            ConfigurableApplicationContext first = instance.get();
            try (first;
                    ConfigurableApplicationContext second = instance.get()) {
                site.execute("insert into stock values (1, 10)");
                second.getBean(Rowcast.class).sync(Applications.PATIENCE);
                first.close();
                site.execute("insert into stock values (2, 5)", "update stock set qty = 20 where id = 1");

                eventually(() -> assertThat(inbox.of("total").texts()).containsExactly("25"));
                assertThat(inbox.of("total").history()).containsOnlyOnce("RESET");
            }
        }
    }

    @Test
    void aShardThatFallsBehindTheRetentionHasAGapAndALostSlotGivesAllOne() {
        ConfigurableApplicationContext only = start();
        writeAndCompare();
        List<Integer> away;
        try (KafkaConsumer<String, String> idler = idleMember()) {
            eventually(() -> {
                idler.poll(Duration.ofMillis(50));
                assertThat(idler.assignment()).hasSize(SHARDS / 2);
            });
            away = idler.assignment().stream().map(TopicPartition::partition).toList();
            write();
            String written = commitPast();
            eventually(() -> assertThat(database.query("select shard from rowcast_store.rowcast_shard"
                            + " where source_position::pg_lsn > '" + written + "'"))
                    .as("the other shards and the feed")
                    .hasSize(SHARDS / 2 + 1));
            kafka.administer(admin -> admin.deleteRecords(
                            Map.of(new TopicPartition(transactions, 0), RecordsToDelete.beforeOffset(-1)))
                    .all());
        }
        List<String> behind = QUERIES.keySet().stream()
                .filter(id -> away.contains(shardOf(id)))
                .toList();
        assertThat(behind).isNotEmpty();
        eventually(() -> assertThat(gaps(only, "are no longer kept in topic " + transactions))
                .containsExactlyInAnyOrderElementsOf(behind));
        writeAndCompare();

        stop(0);
        database.query("select pg_drop_replication_slot('" + database.name() + "')");
        write();
        ConfigurableApplicationContext next = start();
        eventually(() -> assertThat(gaps(next, "no longer exists")).containsAll(QUERIES.keySet()));
        writeAndCompare();
    }

    @Test
    void theSlotKeepsWhatTheBrokerHasNotAcknowledged() {
        CaptureLifecycle capture = start(
                        "spring.kafka.producer.properties.delivery.timeout.ms=2000",
                        "spring.kafka.producer.properties.request.timeout.ms=1500")
                .getBean(CaptureLifecycle.class);
        writeAndCompare();
        kafka.kill();
        try {
            String before = commitPast();
            write();
            eventually(() -> assertThat(database.slot("active")).containsExactly("f"));
            assertThat(capture.state()).isEqualTo(CaptureState.RECONNECTING);
            assertThat(database.slot("confirmed_flush_lsn > '" + before + "'")).containsExactly("f");
        } finally {
            kafka.revive();
        }
        eventually(() -> assertThat(capture.state()).isEqualTo(CaptureState.CAPTURING));
        writeAndCompare();
        assertThat(inbox.failures).isEmpty();
    }

    @Test
    void whatIsMissingOrUnfitIsNamed() throws IOException {
        try (ReservedPort unused = new ReservedPort()) {
            assertThatThrownBy(() -> start(
                            "spring.kafka.bootstrap-servers=127.0.0.1:" + unused.number(),
                            "rowcast.source.setup-timeout=1s",
                            "logging.level.org.apache.kafka=error"))
                    .hasStackTraceContaining("could not use topics " + transactions);
        }
        assertThatThrownBy(() -> database.start(Applications.withoutJpa(), "rowcast.cluster.mode=kafka"))
                .hasStackTraceContaining("KAFKA_MISSING");
        assertThatThrownBy(() -> start("rowcast.store.url=jdbc:h2:mem:store"))
                .hasStackTraceContaining("cannot share a store in H2");

        kafka.createTopic(transactions, 1, Map.of("cleanup.policy", "compact"));
        assertThatThrownBy(this::start).hasStackTraceContaining(transactions + " is compacted");
        kafka.growTopic(prefix + ".shards", SHARDS + 1);
        assertThatThrownBy(this::start).hasStackTraceContaining(prefix + ".shards has 5 partitions");
    }

    private ConfigurableApplicationContext start(String... properties) {
        SpringApplicationBuilder application = inKafkaMode(Applications.withoutJpa());
        QUERIES.forEach((id, query) -> application.properties(sql(id, query), option(id, "snapshot", true)));
        ConfigurableApplicationContext instance = database.start(application, properties);
        instances.add(instance);
        return instance;
    }

    private SpringApplicationBuilder inKafkaMode(SpringApplicationBuilder application) {
        return application
                .sources(KafkaSourceTest.WithKafka.class, Deployment.WithHealth.class)
                .initializers((GenericApplicationContext context) -> {
                    context.registerBean("inbox", Deployment.Inbox.class, () -> inbox);
                    context.registerBean("picky", Picky.class, () -> picky);
                })
                .properties(
                        "rowcast.cluster.mode=kafka",
                        "rowcast.cluster.topic-prefix=" + prefix,
                        "rowcast.store.shards=" + SHARDS,
                        "spring.kafka.bootstrap-servers=" + kafka.bootstrapServers(),
                        "logging.level.org.apache.kafka=warn");
    }

    private static RowcastEndpoint endpointOf(ConfigurableApplicationContext instance) {
        return new RowcastEndpoint(
                new Inventory(instance.getBean(Hub.class)), instance.getBean(DurableSubscriptions.class), true, false);
    }

    private static Object act(RowcastEndpoint endpoint, String id, String action, @Nullable String change) {
        WebEndpointResponse<Object> answer = endpoint.write(id, action, change);
        assertThat(answer.getStatus()).as("%s: %s", action, answer.getBody()).isEqualTo(200);
        return answer.getBody();
    }

    private void stop(int index) {
        instances.remove(index).close();
    }

    private void write() {
        for (int i = 0; i < 5; i++) {
            database.execute("insert into stock values (%d, %d, %d) on conflict (id) do update set qty = excluded.qty;"
                            .formatted(random.nextInt(40), random.nextInt(3), random.nextInt(10))
                    + " delete from stock where id = " + random.nextInt(40));
        }
    }

    /** Returns a position just before a transaction that changes every result's table. */
    private String commitPast() {
        String position = database.query("select pg_current_wal_lsn()").get(0);
        database.execute("update stock set qty = qty + 1");
        return position;
    }

    private void writeUntilSpread() {
        eventually(() -> {
            write();
            assertThat(instances.stream().map(one -> one.getBean(Cluster.class).shards()))
                    .allMatch(shards -> shards.size() == SHARDS / instances.size());
        });
    }

    private void writeAndCompare() {
        write();
        instances.forEach(instance -> instance.getBean(Rowcast.class).sync(Applications.PATIENCE));
        QUERIES.forEach((id, query) -> eventually(() ->
                assertThat(inbox.of(id).texts()).as(id).containsExactlyInAnyOrderElementsOf(database.query(query))));
    }

    private static List<String> gaps(ConfigurableApplicationContext instance, String cause) {
        return instance.getBean(DurableSubscriptions.class)
                .list()
                .filter(status -> status.failure() != null
                        && status.failure().code().equals("GAP")
                        && status.failure().message().contains(cause))
                .map(DurableSubscriptions.Status::id)
                .toList();
    }

    private static int shardOf(String id) {
        CRC32C crc = new CRC32C();
        crc.update(id.getBytes(StandardCharsets.UTF_8));
        return (int) (crc.getValue() % SHARDS);
    }

    /** Is given shards, and does nothing with them. */
    private KafkaConsumer<String, String> idleMember() {
        String group = kafka.administer(admin -> admin.listGroups().all()).stream()
                .map(GroupListing::groupId)
                .filter(id -> id.startsWith(prefix))
                .findFirst()
                .orElseThrow();
        KafkaConsumer<String, String> member = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        kafka.bootstrapServers(),
                        "group.id",
                        group,
                        "heartbeat.interval.ms",
                        300,
                        "partition.assignment.strategy",
                        CooperativeStickyAssignor.class.getName()),
                new StringDeserializer(),
                new StringDeserializer());
        member.subscribe(List.of(prefix + ".shards"));
        return member;
    }

    /** Takes the inserts of one subscription, or has them parked. */
    static class Picky {
        final List<String> taken = new CopyOnWriteArrayList<>();
        volatile boolean refusing;

        @EventListener(condition = "#change.subscription() == 'picky' && #change.kind().name() == 'INSERTED'")
        void on(Change<Row> change) {
            if (refusing) {
                throw new IllegalStateException();
            }
            taken.add("INSERTED " + change.row().get("id"));
        }
    }
}
