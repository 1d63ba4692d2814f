package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;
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
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.live.Feeds;
import java.sql.Connection;
import java.time.LocalDateTime;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

/** Snapshots and re-reads around an application's start and stop. */
class StartAndStopTest {

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void snapshotAndStreamAgreeOnALocalTimeThatTheJvmsZoneSkips() {
        database.execute(
                "alter database " + database.name() + " set timezone = 'Asia/Kolkata'",
                "create table visit (id int primary key, seen timestamp)",
                "insert into visit values (1, '2025-03-09 02:30:00'), (3, '2025-03-09 03:30:00')");
        TimeZone jvmZone = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
        try {
            ConfigurableApplicationContext application = database.start(Applications.withoutJpa(Visits.class));
            database.execute("insert into visit values (2, '2025-03-09 02:30:00'), (4, '2025-03-09 03:30:00')");
            application.getBean(Rowcast.class).sync(PATIENCE);

            LocalDateTime skipped = LocalDateTime.of(2025, 3, 9, 2, 30);
            Visits visits = application.getBean(Visits.class);
            assertThat(visits.matched.rows()).containsExactly(new Visit(1, skipped), new Visit(2, skipped));
            assertThat(visits.reread.rows()).containsExactly(new Visit(1, skipped), new Visit(2, skipped));
        } finally {
            TimeZone.setDefault(jvmZone);
        }
    }

    @Test
    void runnersWriteIsAChangeAndTruncationEmptiesRowsAndCount() {
        database.execute("create table basket (id int primary key)", "insert into basket values (1)");
        ConfigurableApplicationContext application = database.start(Applications.withoutJpa(Baskets.class));
        Rowcast rowcast = application.getBean(Rowcast.class);
        Baskets baskets = application.getBean(Baskets.class);
        rowcast.sync(PATIENCE);
        assertThat(baskets.rows.changes())
                .extracting(Change::row, Change::cause)
                .containsExactly(
                        tuple(null, Change.Cause.SNAPSHOT),
                        tuple(1, Change.Cause.SNAPSHOT),
                        tuple(2, Change.Cause.WRITE));
        assertThat(baskets.later.history()).containsExactly("INSERTED 2");
        assertThat(baskets.count.rows()).containsExactly(2L);

        database.execute("truncate basket");
        rowcast.sync(PATIENCE);

        assertThat(baskets.rows.rows()).isEmpty();
        assertThat(baskets.count.rows()).containsExactly(0L);
    }

    @Test
    void rowThatIsUncommittedWhenItsTableIsFirstWatchedEntersOnce() throws Exception {
        database.execute("create table shelf (id int primary key)");
        CompletableFuture<ConfigurableApplicationContext> starting;
        try (Connection writer = database.begin("insert into shelf values (3)")) {
            starting = CompletableFuture.supplyAsync(() -> database.start(Applications.withoutJpa(Shelves.class)));
            eventually(() -> assertThat(
                            database.query(
                                    "select pid from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"))
                    .isNotEmpty());
            writer.commit();
        }
        ConfigurableApplicationContext application = starting.get(2, TimeUnit.MINUTES);
        application.getBean(Rowcast.class).sync(PATIENCE);

        assertThat(application.getBean(Shelves.class).rows.history()).containsExactly("RESET", "INSERTED 3");
    }

    @Test
    void defaultReplicaIdentityIsRetainedWithTheWholeOfALargeValue() {
        database.execute(
                "create table manual (id int primary key, rev int, body text)",
                "alter table manual alter body set storage external",
                "insert into manual values (1, 1, 'A' || repeat('x', 20000))",
                "create publication " + database.name() + " for table manual with (publish_via_partition_root)");
        Rowcast rowcast = database.start(
                        Applications.withoutJpa(), "rowcast.source.setup=verify", "rowcast.source.tables=manual")
                .getBean(Rowcast.class);
        LiveQuery<Row> query = LiveQuery.sql("select rev, body from manual where body like 'A%' and rev > 1");
        Mirror<Row> mirror = new Mirror<>();
        Subscription subscription = rowcast.subscribe(query.allowReread(false), mirror);
        for (int rev : new int[] {2, 3, 0}) {
            database.execute("update manual set rev = " + rev);
            rowcast.sync(PATIENCE);
        }

        String body = "A" + "x".repeat(20_000);
        assertThat(mirror.history()).containsExactly("INSERTED 2 " + body, "UPDATED 3 " + body, "DELETED 3 " + body);
        assertThat(subscription.tier()).isEqualTo(Tier.RETAIN);
    }

    @Test
    void subscriptionsGoOnAfterAPauseOrEndVisibly() {
        database.execute(
                "create table stock (id int primary key)",
                "create view doomed as select * from stock",
                "insert into stock values (1)");
        ConfigurableApplicationContext application =
                database.start(Applications.withoutJpa(Received.class), "rowcast.source.tables=stock");
        Rowcast rowcast = application.getBean(Rowcast.class);
        LiveQuery<Row> all = LiveQuery.sql("select id from stock");
        Mirror<Row> whole = new Mirror<>();
        Mirror<Row> changes = new Mirror<>();
        Mirror<Row> closed = new Mirror<>();
        Subscription kept = rowcast.subscribe(all.withSnapshot(), whole);
        rowcast.subscribe(all.id("changes"), changes);
        Subscription closing = rowcast.subscribe(all, closed);
        Subscription doomed =
                rowcast.subscribe(LiveQuery.sql("select * from doomed").id("doomed"), new Mirror<>());
        Feed feed = application
                .getBean(Feeds.class)
                .openNamed(Query.of("select id from stock"), Options.DEFAULTS.withSnapshot(true));
        rowcast.sync(PATIENCE);

        application.stop();
        assertThat(kept.failure().code()).isEqualTo("STOPPED");
        assertThat(feed.hasEnded()).isTrue();
        assertRefused(() -> rowcast.subscribe(all, whole), "UNAVAILABLE", "has stopped");
        assertRefused(() -> rowcast.sync(PATIENCE), "UNAVAILABLE", "has stopped");
        eventually(() -> assertThat(Applications.readers(database)).isEmpty());
        closing.close();
        database.execute("update stock set id = 2", "drop view doomed");
        application.start();
        database.execute("insert into stock values (3)");
        rowcast.sync(PATIENCE);

        assertThat(whole.history()).containsExactly("RESET", "INSERTED 1", "RESET", "INSERTED 2", "INSERTED 3");
        assertThat(whole.texts()).containsExactly("2", "3");
        assertThat(kept.failure()).isNull();
        assertThat(changes.history()).containsExactly("RESET", "INSERTED 3");
        assertThat(closed.history()).isEmpty();
        assertThat(doomed.failure().message()).contains("it has ended", "doomed");
        eventually(() -> assertThat(application.getBean(Received.class).failures)
                .extracting(SubscriptionFailure::subscription, SubscriptionFailure::code)
                .containsExactlyInAnyOrder(tuple("changes", "GAP"), tuple("doomed", "UNKNOWN_TABLE")));
    }

    @Test
    void idleConnectionsAreClosedAndAStartThatCannotReadIsBounded() throws Exception {
        database.execute("create table stock (id int primary key)", "insert into stock values (1)");
        Rowcast rowcast = database.start(
                        Applications.withoutJpa(),
                        "rowcast.source.tables=stock",
                        "rowcast.reads.connections=1",
                        "rowcast.reads.start-timeout=4s",
                        "rowcast.reads.idle-timeout=100ms")
                .getBean(Rowcast.class);
        LiveQuery<Row> late = LiveQuery.sql("select id from stock where id > 1")
                .withSnapshot()
                .id("late");
        rowcast.subscribe(LiveQuery.sql("select id from stock, pg_sleep(600)").withSnapshot(), new Mirror<>())
                .close();
        assertRefused(() -> rowcast.subscribe(late, new Mirror<>()), "UNAVAILABLE", "rowcast.reads.start-timeout");
        database.query("select pg_cancel_backend(pid) from pg_stat_activity where datname = current_database()"
                + " and wait_event = 'PgSleep'");
        assertThat(rowcast.subscribe(late, new Mirror<>()).failure()).isNull();

        eventually(() -> assertThat(Applications.readers(database)).isEmpty());
    }

    @Test
    void withNothingWatchedTheRefusalSaysWhatToSet() {
        Rowcast rowcast = database.start(Applications.withoutJpa()).getBean(Rowcast.class);

        assertRefused(
                () -> rowcast.subscribe(LiveQuery.sql("select 1"), new Mirror<>()),
                "UNAVAILABLE",
                "rowcast.source.tables");
    }

    record Visit(int id, LocalDateTime seen) {}

    static class Visits {
        final Mirror<Visit> matched = new Mirror<>();
        final Mirror<Visit> reread = new Mirror<>();

        @Subscribe(sql = "select * from visit where seen = '2025-03-09 02:30:00'", snapshot = true)
        void matched(ChangeBatch<Visit> batch) {
            matched.accept(batch);
        }

        @Subscribe(
                sql = "select distinct on (id) * from visit where seen = ?",
                binds = "2025-03-09 02:30:00",
                snapshot = true,
                allowReread = true)
        void reread(ChangeBatch<Visit> batch) {
            reread.accept(batch);
        }
    }

    static class Baskets {
        final Mirror<Integer> rows = new Mirror<>();
        final Mirror<Integer> later = new Mirror<>();
        final Mirror<Long> count = new Mirror<>();

        @Bean
        ApplicationRunner writer(JdbcTemplate jdbc) {
            return arguments -> jdbc.update("insert into basket values (2)");
        }

        @Subscribe(sql = "select id from basket", snapshot = true)
        void rows(ChangeBatch<Integer> batch) {
            rows.accept(batch);
        }

        @Subscribe(sql = "select distinct on (id) id from basket", allowReread = true)
        void later(ChangeBatch<Integer> batch) {
            later.accept(batch);
        }

        @Subscribe(sql = "select count(*) from basket")
        void count(ChangeBatch<Long> batch) {
            count.accept(batch);
        }
    }

    static class Shelves {
        final Mirror<Integer> rows = new Mirror<>();

        @Subscribe(sql = "select id from shelf", snapshot = true)
        void rows(ChangeBatch<Integer> batch) {
            rows.accept(batch);
        }
    }
}
