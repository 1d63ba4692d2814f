package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Query;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.autoconfigure.RowcastHealthAutoConfiguration;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.live.Feeds;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

/** How aggregates start, fail and go on, declared or made at run time. */
class AggregatesTest {
    private static final String COUNT = "select count(*) from sale";

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private ConfigurableApplicationContext application;
    private Rowcast rowcast;

    @BeforeEach
    void createSales() {
        database.execute("""
                create table sale (id int primary key, region text, total numeric, units int);
                insert into sale values (1, 'eu', 10.50, 1), (2, 'us', 4.25, 2)""");
    }

    @Test
    void declaredOnesStartWithTheirValueUnaskedAndFitTheirRowTypes() {
        Totals totals = start(Totals.class);
        rowcast.sync(PATIENCE);
        assertThat(totals.count.history()).containsExactly("RESET", "INSERTED 2");
        assertThat(totals.sameCount.history()).containsExactly("RESET", "INSERTED 2");
        assertThat(totals.largest.history()).containsExactly("RESET", "INSERTED 2");
        assertThat(totals.sum.rows()).containsExactly(new BigDecimal("14.75"));
        assertThat(totals.regions.rows()).containsExactlyInAnyOrder(new Region("eu", 1, 1.0), new Region("us", 1, 2.0));

        write("insert into sale values (3, 'eu', 1, 2), (4, 'eu', 1, 3)", "update sale set total = total");
        assertThat(totals.regions.rows()).contains(new Region("eu", 3, 2.0));
        write("truncate sale");

        assertThat(totals.count.changes())
                .extracting(Change::row, Change::previous, Change::cause)
                .endsWith(tuple(4L, 2L, Change.Cause.WRITE), tuple(0L, 4L, Change.Cause.TRUNCATE));
        assertThat(totals.sum.history()).endsWith("UPDATED 16.75", "UPDATED null");
        assertThat(totals.regions.rows()).isEmpty();
    }

    @Test
    void oneThatJoinsAKeptValueNeedsNoRead() throws SQLException {
        start(Received.class, "rowcast.source.tables=sale");
        Subscription first = rowcast.subscribe(LiveQuery.sql(COUNT).allowReread(false), new Mirror<>());
        rowcast.sync(PATIENCE);
        Mirror<Row> joined = new Mirror<>();
        Mirror<Row> updates = new Mirror<>();
        try (Connection migration = database.begin("lock table sale")) {
            rowcast.subscribe(LiveQuery.sql(COUNT), joined);
            rowcast.subscribe(LiveQuery.sql(COUNT).on(Change.Kind.UPDATED), updates);

            eventually(() -> assertThat(joined.history()).containsExactly("RESET", "INSERTED 2"));
            migration.rollback();
        }
        write("delete from sale where id = 1");

        assertThat(first.tier()).isEqualTo(Tier.FOLD);
        assertThat(first.reason()).isNull();
        assertThat(updates.history()).containsExactly("UPDATED 1");
    }

    @Test
    void firstValueIsAsOldAsTheCallWhileCaptureLags() {
        Gated gated = start(Gated.class, "rowcast.delivery.backlog-size=4KB");
        rowcast.subscribe(LiveQuery.sql(COUNT), new Mirror<>());
        rowcast.sync(PATIENCE);
        Mirror<Row> joined = new Mirror<>();
        try {
            database.execute(
                    "insert into sale values (3)",
                    "insert into sale select generate_series(4, 3000)",
                    "insert into sale values (3001)");
            rowcast.subscribe(LiveQuery.sql(COUNT), joined);
            database.execute("insert into sale values (3002)");
        } finally {
            gated.open.countDown();
        }
        rowcast.sync(PATIENCE);

        assertThat(joined.history()).containsExactly("RESET", "INSERTED 3001", "UPDATED 3002");
    }

    @Test
    void aThousandArriveTogetherAndEachSeesWhatWasCommittedBefore() throws Exception {
        start(Received.class, "rowcast.source.tables=sale");
        List<Mirror<Row>> mirrors =
                Stream.generate(Mirror<Row>::new).limit(1000).toList();
        ExecutorService callers = Executors.newFixedThreadPool(50);
        try {
            List<Future<Subscription>> calls = mirrors.stream()
                    .map(mirror -> callers.submit(() -> rowcast.subscribe(LiveQuery.sql(COUNT), mirror)))
                    .toList();
            for (Future<Subscription> call : calls) {
                call.get();
            }
        } finally {
            callers.shutdownNow();
        }
        write("insert into sale values (3)");

        assertThat(mirrors)
                .allSatisfy(mirror -> assertThat(mirror.history()).containsExactly("RESET", "INSERTED 2", "UPDATED 3"));
    }

    @Test
    void valueIsCurrentAgainAfterAStopAndAStart() {
        Totals totals = start(Totals.class);
        Mirror<Row> count = new Mirror<>();
        Subscription subscription = rowcast.subscribe(LiveQuery.sql(COUNT), count);
        rowcast.sync(PATIENCE);
        application.stop();
        database.execute("insert into sale values (3)");
        assertThat(subscription.failure().code()).isEqualTo("STOPPED");

        application.start();
        write("insert into sale values (4)");

        assertThat(count.history()).containsExactly("RESET", "INSERTED 2", "RESET", "INSERTED 3", "UPDATED 4");
        assertThat(totals.sameCount.history())
                .as("the durable one")
                .containsExactly("RESET", "INSERTED 2", "UPDATED 3", "UPDATED 4");
        assertThat(totals.failures).isEmpty();
    }

    @Test
    void suspendedOneGoesOnWithTheCurrentValue() {
        start(Received.class, "rowcast.source.tables=sale", "rowcast.delivery.backlog-size=4KB");
        Feed feed = application
                .getBean(Feeds.class)
                .openNamed(Query.of("select id, count(*) from sale group by id"), Options.DEFAULTS);
        rowcast.sync(PATIENCE);
        write("insert into sale select generate_series(3, 3000)", "delete from sale where id > 1");
        assertThat(feed.failure().code()).isEqualTo("BACKLOG_FULL");

        Mirror<Row> mirror = new Mirror<>();
        eventually(() -> {
            for (var entry = feed.poll(); entry != null; entry = feed.poll()) {
                if (entry.batch() != null) {
                    mirror.accept(entry.batch());
                }
            }
            assertThat(mirror.history()).endsWith("RESET", "INSERTED 1 1");
        });
        assertThat(feed.failure()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select sum(10 / units) from sale                | EVALUATION_FAILED | 25
            select sum(units) from sale group by region     | LIMIT_EXCEEDED    | 2
            """)
    void failureIsPublishedShownInHealthAndMended(String sql, String code, String mended) {
        Events events = start(Events.class, "rowcast.subscriptions.sums.sql=" + sql, "rowcast.groups.max-per-query=2");
        HealthIndicator health = application.getBean(HealthIndicator.class);
        write("insert into sale values (3, 'asia', 1, 0)");
        assertThat(events.failures)
                .extracting(SubscriptionFailure::code)
                .isNotEmpty()
                .containsOnly(code);
        assertThat(health.health().getDetails()).containsEntry("failing", Map.of("sums", code));

        database.execute("update sale set region = 'eu', units = 1 where id = 3");

        eventually(() -> assertThat(events.heard.history()).endsWith("UPDATED " + mended));
        eventually(() ->
                assertThat(health.health().getDetails()).containsOnlyKeys("capture", "lease", "store", "durable"));
        assertThat(events.heard.texts()).containsExactlyInAnyOrderElementsOf(database.query(sql));
    }

    @Test
    void withoutFullOldRowsItIsRetainedAndStillStartsWithItsValue() {
        database.execute("create publication " + database.name() + " for table sale");
        start(Received.class, "rowcast.source.tables=sale", "rowcast.source.setup=verify");
        LiveQuery<Row> units = LiveQuery.sql("select sum(units) from sale");
        Subscription first = rowcast.subscribe(units, new Mirror<>());
        rowcast.sync(PATIENCE);
        Mirror<Row> joined = new Mirror<>();
        rowcast.subscribe(units, joined);
        eventually(() -> assertThat(joined.history()).containsExactly("RESET", "INSERTED 3"));

        write("delete from sale where id = 1");

        assertThat(first.tier()).isEqualTo(Tier.RETAIN);
        assertThat(joined.texts()).containsExactly("2");
    }

    @Test
    void groupsOfAllQueriesShareTheirRoom() {
        database.execute("insert into sale select generate_series(3, 5000)");
        start(Received.class, "rowcast.source.tables=sale", "rowcast.groups.max-total-size=16KB");
        Mirror<Row> small = new Mirror<>();
        Subscription large =
                rowcast.subscribe(LiveQuery.sql("select id, count(*) from sale group by id"), new Mirror<>());
        rowcast.subscribe(LiveQuery.sql(COUNT), small);

        eventually(() -> assertThat(large.failure())
                .extracting(SubscriptionFailure::code)
                .isEqualTo("LIMIT_EXCEEDED"));
        eventually(() -> assertThat(small.texts()).containsExactly("5000"));
    }

    @Test
    void failingAggregateDoesNotHoldTheSlot() {
        start(
                Events.class,
                "rowcast.subscriptions.sums.sql=select sum(10 / units) from sale",
                "rowcast.subscriptions.none.sql=select id from sale where id < 0");
        write("insert into sale values (3, 'asia', 1, 0)", "insert into sale values (4)");
        String position = database.query("select pg_current_wal_lsn()").get(0);

        eventually(() -> {
            rowcast.sync(PATIENCE);
            assertThat(database.slot("confirmed_flush_lsn >= '" + position + "'"))
                    .containsExactly("t");
        });
    }

    @Test
    void sumOfTextStartsAndTheDatabasesRefusalIsPublished() {
        String declaration = "rowcast.subscriptions.sums.sql=select sum(region) from sale";
        assertThatThrownBy(() -> start(Events.class, declaration))
                .hasStackTraceContaining("set rowcast.subscriptions.sums.allow-reread=true");

        Events events = start(Events.class, declaration, "rowcast.subscriptions.sums.allow-reread=true");

        eventually(() -> assertThat(events.failures)
                .singleElement()
                .satisfies(failure -> assertThat(failure.message()).contains("sum(text)")));
    }

    @Test
    void viewServesAnySubscriptionAndItsTableIsWatched() {
        Events events = start(
                Events.class,
                "rowcast.views.large_sales=select * from sale where total > 5",
                "rowcast.subscriptions.large.sql=select count(*) from large_sales");
        Mirror<Row> rows = new Mirror<>();
        Subscription subscription =
                rowcast.subscribe(LiveQuery.sql("select id from large_sales").withSnapshot(), rows);
        write("update sale set total = 6 where id = 2");

        assertThat(subscription.tier()).isEqualTo(Tier.MATCH);
        assertThat(rows.history()).containsExactly("RESET", "INSERTED 1", "INSERTED 2");
        assertThat(events.heard.history()).containsExactly("RESET", "INSERTED 1", "UPDATED 2");
        assertThat(database.query("select to_regclass('large_sales') is null")).containsExactly("t");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sale  | select 1                        | sale
            wrong | select * form sale              | wrong
            wrong | select * from wrong             | wrong
            wrong | select * from sale where id = ? | wrong
            wrong | select regoin from sale         | regoin
            """)
    void badViewFailsTheStartByName(String name, String sql, String cause) {
        assertThatThrownBy(
                        () -> start(Received.class, "rowcast.source.tables=sale", "rowcast.views." + name + "=" + sql))
                .satisfies(failure -> assertThat(TestDatabase.analyse(failure).getDescription())
                        .contains("rowcast.views", name, cause));
    }

    private <T> T start(Class<T> bean, String... properties) {
        application = database.start(Applications.withoutJpa(WithHealth.class, bean), properties);
        rowcast = application.getBean(Rowcast.class);
        return application.getBean(bean);
    }

    private void write(String... transactions) {
        database.execute(transactions);
        rowcast.sync(PATIENCE);
    }

    record Region(String region, int count, Double meanUnits) {}

    @ImportAutoConfiguration(RowcastHealthAutoConfiguration.class)
    static class WithHealth {}

    static class Totals extends Received {
        final Mirror<Long> count = new Mirror<>();
        final Mirror<Long> sameCount = new Mirror<>();
        final Mirror<Integer> largest = new Mirror<>();
        final Mirror<BigDecimal> sum = new Mirror<>();
        final Mirror<Region> regions = new Mirror<>();

        @Subscribe(sql = COUNT)
        void count(ChangeBatch<Long> batch) {
            count.accept(batch);
        }

        @Subscribe(sql = COUNT)
        void sameCount(ChangeBatch<Long> batch) {
            sameCount.accept(batch);
        }

        @Subscribe(sql = "select max(units) from sale")
        void largest(ChangeBatch<Integer> batch) {
            largest.accept(batch);
        }

        @Subscribe(sql = "select sum(total) from sale")
        void sum(ChangeBatch<BigDecimal> batch) {
            sum.accept(batch);
        }

        @Subscribe(sql = "select region, count(*), avg(units) as mean_units from sale group by 1")
        void regions(ChangeBatch<Region> batch) {
            regions.accept(batch);
        }
    }

    static class Gated {
        final CountDownLatch open = new CountDownLatch(1);

        @Subscribe(sql = "select id from sale")
        void hold(Change<Row> change) throws InterruptedException {
            open.await();
        }
    }

    static class Events extends Received {
        final Mirror<Row> heard = new Mirror<>();

        @EventListener
        void hear(ChangeBatch<Row> batch) {
            heard.accept(batch);
        }
    }
}
