package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Query;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.live.Feeds;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** SQL that is subscribed to while one application runs. */
class RunTimeTest {

    private static final TestDatabase DATABASE = new TestDatabase();
    private static ConfigurableApplicationContext application;
    private static Rowcast rowcast;

    private final List<Subscription> opened = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void start() {
        DATABASE.execute("""
                create table item (id int primary key, colour text, size int, due timestamptz);
                create table square (id int primary key, side int, area int generated always as (side * side) stored,
                    growth int generated always as (exp(side)::int) stored);
                create table guarded (id int primary key);
                alter table guarded enable row level security;
                create table unwatched (id int primary key);
                create view red as select id, size from item where colour = 'red';
                create view mixed as select id from item join unwatched using (id)""");
        application = DATABASE.start(
                Applications.withoutJpa(Received.class),
                "rowcast.source.tables=item,square,guarded",
                "rowcast.delivery.retry-delay=20ms",
                "rowcast.reads.connections=2",
                "rowcast.reads.max-rows=500",
                "rowcast.reads.refresh-interval=100ms");
        rowcast = application.getBean(Rowcast.class);
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    @AfterEach
    void clear() {
        opened.forEach(Subscription::close);
        DATABASE.execute("delete from item");
    }

    @Test
    void snapshotIsFollowedByEachLaterCommit() {
        DATABASE.execute("insert into item values (1, 'red', 5), (2, 'blue', 6)");
        Mirror<Row> red = new Mirror<>();
        Subscription subscription = subscribe(
                LiveQuery.sql("select id, size from item where colour = ?", "red")
                        .withSnapshot(),
                red);
        write(
                "update item set size = 7 where id = 1",
                "update item set colour = 'red'",
                "delete from item where id = 1");

        assertThat(red.history())
                .containsExactly("RESET", "INSERTED 1 5", "UPDATED 1 7", "INSERTED 2 6", "DELETED 1 7");
        assertThat(red.changes().get(1).cause()).isEqualTo(Change.Cause.SNAPSHOT);
        assertThat(red.changes().get(0).row()).isNull();
        assertThat(subscription.tier()).isEqualTo(Tier.MATCH);
        assertThat(subscription.reason()).isNull();
        assertThat(subscription.sql()).endsWith("colour = ?");
        assertThat(subscription.binds()).containsExactly("red");

        subscription.close();
        write("delete from item");
        assertThat(red.texts()).containsExactly("2 6");
    }

    @ParameterizedTest
    @CsvSource({
        "select id from item",
        "select id from item order by id limit 100",
        "select distinct on (id) id from item"
    })
    void withoutASnapshotExactlyTheLaterCommitsAreDelivered(String sql) throws SQLException {
        try (Connection writer = DATABASE.connect()) {
            for (int round = 0; round < 20; round++) {
                Mirror<Row> mirror = new Mirror<>();
                TestDatabase.run(writer, "insert into item values (" + -(round + 1) + ")");
                try (Subscription subscription = rowcast.subscribe(LiveQuery.sql(sql), mirror)) {
                    TestDatabase.run(writer, "insert into item values (" + round + ")");
                    rowcast.sync(PATIENCE);
                    assertThat(mirror.history()).as(subscription.tier().name()).containsExactly("INSERTED " + round);
                }
            }
        }
    }

    @Test
    void optionsShapeWhatIsDelivered() {
        record Item(int id, String colour) {}
        Mirror<String> mirror = new Mirror<>();
        LiveQuery<String> query = LiveQuery.sql("select id, colour from item where size > :least and colour <> :not")
                .bind("not", "blue")
                .bind("least", 3)
                .mapTo(Item.class)
                .map(Item::colour)
                .map(String::toUpperCase)
                .on(Change.Kind.INSERTED)
                .id("large");
        Subscription subscription = subscribe(query, mirror);
        write("insert into item values (1, 'red', 5), (2, 'blue', 6), (3, 'green', 1)", "delete from item");

        assertThat(mirror.history()).containsExactly("INSERTED RED");
        assertThat(mirror.changes().get(0).subscription()).isEqualTo("large");
        assertThat(subscription.binds()).containsExactly(3, "blue");
        assertRefused(() -> subscribe(query, mirror), "DUPLICATE_ID", "'large'");
        subscription.delete();
        assertThat(subscribe(query, mirror).id()).isEqualTo("large");
        assertThatIllegalStateException().isThrownBy(() -> query.mapTo(Row.class));
        assertThatIllegalStateException()
                .isThrownBy(() -> LiveQuery.sql("select ?", 1).bind("one", 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select id from unwatched                  | NOT_WATCHED    | [public.unwatched], whose changes are not captured. Add it to rowcast.source.tables
            select * from mixed                       | NOT_WATCHED    | [public.unwatched]
            select id from itme                       | UNKNOWN_TABLE  | itme
            select color from item                    | UNKNOWN_COLUMN | Did you mean
            select colour from red                    | UNKNOWN_COLUMN | colour
            select max(sise) from item                | UNKNOWN_COLUMN | sise
            select id from item where id = ?          | WRONG_BINDS    | takes 1 bind,
            delete from item                          | INVALID_SQL    | select
            """)
    void wrongQueryIsRefusedByName(String sql, String code, String cause) {
        assertRefused(() -> subscribe(LiveQuery.sql(sql), new Mirror<>()), code, cause);
    }

    @Test
    void rereadAndRowTypesAreRefusedWhereTheyDoNotFit() {
        LiveQuery<Row> last = LiveQuery.sql("select bit_or(id) from item");
        assertRefused(() -> subscribe(last.allowReread(false), new Mirror<>()), "NEEDS_REREAD", "bit_or");
        assertRefused(() -> subscribe(last.mapTo(Duration.class), new Mirror<>()), "WRONG_ROW_TYPE", "Duration");
    }

    @Test
    void viewFollowsItsTable() {
        DATABASE.execute("insert into item values (1, 'red', 5), (2, 'blue', 6)");
        Mirror<Long> total = new Mirror<>();
        Mirror<Row> rows = new Mirror<>();
        subscribe(LiveQuery.sql("select sum(size) from red").mapTo(Long.class).withSnapshot(), total);
        Subscription view = subscribe(LiveQuery.sql("select * from red").withSnapshot(), rows);
        write("update item set colour = 'red'");

        assertThat(view.tier()).isEqualTo(Tier.REREAD);
        assertThat(view.reason()).contains("red");
        assertThat(rows.texts()).containsExactlyInAnyOrder("1 5", "2 6");
        assertThat(total.rows()).containsExactly(11L);
    }

    @Test
    void rowBecomesOverdueWithoutAWrite() {
        Mirror<Row> overdue = new Mirror<>();
        Subscription subscription =
                subscribe(LiveQuery.sql("select id from item where due < now()").withSnapshot(), overdue);
        write("insert into item (id, due) values (1, now() + interval '2 s'), (2, now() + interval '1 day')");

        assertThat(subscription.reason()).containsIgnoringCase("now");
        eventually(() -> assertThat(overdue.history()).containsExactly("RESET", "INSERTED 1"));
    }

    @ParameterizedTest
    @CsvSource({"area, MATCH", "growth, REREAD"})
    void generatedColumnIsDelivered(String column, Tier whereNotStreamed) {
        DATABASE.execute("delete from square", "insert into square values (1, 3)");
        Mirror<Row> large = new Mirror<>();
        String from = " from square where " + column + " > 5";
        Subscription subscription =
                subscribe(LiveQuery.sql("select id, " + column + from).withSnapshot(), large);
        write("insert into square values (2, 4), (3, 1)", "update square set side = 5 where id = 1");

        assertThat(subscription.tier()).isEqualTo(DATABASE.majorVersion() < 18 ? whereNotStreamed : Tier.MATCH);
        assertThat(large.texts())
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(DATABASE.query("select id || ' ' || " + column + from));
    }

    @ParameterizedTest
    @CsvSource({
        "'select id, 12 / size from item', MATCH",
        "'select id, 12 / size from item order by id limit 9', RETAIN",
        "'select distinct on (id) id, 12 / size from item', REREAD"
    })
    void evaluationFailureIsReportedAndEndsWhenTheRowIsMended(String sql, Tier tier) {
        DATABASE.execute("insert into item values (1, 'red', 3), (2, 'red', 4)");
        Mirror<Row> mirror = new Mirror<>();
        Subscription subscription = subscribe(LiveQuery.sql(sql).withSnapshot(), mirror);
        rowcast.sync(PATIENCE);
        assertThat(subscription.tier()).isEqualTo(tier);
        assertThat(subscription.failure()).isNull();

        write("update item set size = 0 where id = 1");
        assertThat(subscription.failure().code()).isEqualTo("EVALUATION_FAILED");
        assertThat(subscription.failure().message()).contains("division by zero");
        assertThat(failuresOf(subscription)).contains(subscription.failure());

        write("update item set size = 6 where id = 1");
        assertThat(subscription.failure()).isNull();
        assertThat(mirror.texts()).containsExactlyInAnyOrder("1 2", "2 3");
    }

    @Test
    void snapshotThatFailsAtFirstComesOnceItCan() {
        DATABASE.execute("insert into item (id) select generate_series(1, 501)");
        Mirror<Row> mirror = new Mirror<>();
        Subscription subscription =
                subscribe(LiveQuery.sql("select distinct on (id) id from item").withSnapshot(), mirror);
        eventually(() -> assertThat(subscription.failure()).isNotNull());
        assertThat(subscription.failure().code()).isEqualTo("LIMIT_EXCEEDED");

        write("delete from item where id > 1");
        assertThat(mirror.history()).containsExactly("RESET", "INSERTED 1");
        assertThat(subscription.failure()).isNull();
    }

    @Test
    void consumerThatThrowsIsCalledAgainAndSyncNamesIt() {
        AtomicBoolean failing = new AtomicBoolean(true);
        Mirror<Row> mirror = new Mirror<>();
        Subscription subscription =
                rowcast.subscribe(LiveQuery.sql("select id from item").id("moody"), batch -> {
                    if (failing.get()) {
                        throw new IllegalStateException();
                    }
                    mirror.accept(batch);
                });
        opened.add(subscription);
        DATABASE.execute("insert into item values (1)");

        eventually(() -> assertRefused(
                () -> rowcast.sync(Duration.ofMillis(500)),
                "TIMEOUT",
                "'moody' has not handled its changes (LISTENER_FAILED"));
        failing.set(false);
        rowcast.sync(PATIENCE);
        assertThat(mirror.history()).containsExactly("INSERTED 1");
        assertThat(subscription.failure()).isNull();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void failuresAreLoggedWithoutRowValues(CapturedOutput log) {
        DATABASE.execute("insert into item values (1, 'confidential', 2147483111)");
        LiveQuery<Row> colours = LiveQuery.sql("select colour from item").withSnapshot();
        opened.add(rowcast.subscribe(colours, batch -> {
            throw new IllegalStateException("cannot handle confidential", new SQLException("confidential"));
        }));
        subscribe(colours.map(row -> Integer.valueOf((String) row.get(0))), new Mirror<>());
        for (String select : List.of(
                "colour::int", "distinct on (id) colour::date", "max(colour::int)", "size + 1000", "size::smallint")) {
            subscribe(LiveQuery.sql("select " + select + " from item").withSnapshot(), new Mirror<>());
        }
        subscribe(LiveQuery.sql("select id, size + 1000 from item"), new Mirror<>());
        DATABASE.execute("insert into item values (2, 'confidential', 2147483111)");

        eventually(() -> assertThat(opened)
                .allSatisfy(failing -> assertThat(log).contains("subscription '" + failing.id() + "' at ")));
        assertThat(log)
                .contains("LISTENER_FAILED", "ROW_NOT_MAPPED", "EVALUATION_FAILED")
                .doesNotContain("confidential", "2147483111", "2147484111");
    }

    @Test
    void consumerMaySubscribeAndCloseButNotSync() throws Exception {
        Mirror<Row> inner = new Mirror<>();
        CompletableFuture<Throwable> refusal = new CompletableFuture<>();
        opened.add(rowcast.subscribe(LiveQuery.sql("select id from item"), batch -> {
            opened.get(0).close();
            subscribe(LiveQuery.sql("select id from item").withSnapshot(), inner);
            refusal.complete(catchThrowable(() -> rowcast.sync(PATIENCE)));
        }));
        DATABASE.execute("insert into item values (1)");

        assertThat(refusal.get(1, TimeUnit.MINUTES)).hasMessageContaining("sync was called from a listener");
        write("insert into item values (2)");
        assertThat(inner.history()).containsExactly("RESET", "INSERTED 1", "INSERTED 2");
        assertThat(opened).hasSize(2);
    }

    @Test
    void manyClientsShareAFewConnectionsWhileWritesGoOn() throws Exception {
        DATABASE.execute("insert into item (id, size) select generate_series(1, 20), 0");
        List<Callable<Mirror<Row>>> clients = IntStream.range(0, 1000)
                .<Callable<Mirror<Row>>>mapToObj(client -> () -> {
                    Mirror<Row> mirror = new Mirror<>();
                    String select = client % 10 == 0
                            ? "select distinct on (id)"
                            : client % 10 == 1 ? "select distinct" : "select";
                    subscribe(
                            LiveQuery.sql(select + " id, size from item where id <= ?", 20 + client % 50)
                                    .withSnapshot(),
                            mirror);
                    return mirror;
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(100);
        List<Future<Mirror<Row>>> mirrors =
                clients.stream().map(threads::submit).toList();
        threads.shutdown();
        int most = 0;
        for (int round = 0; !threads.awaitTermination(20, TimeUnit.MILLISECONDS); round++) {
            DATABASE.execute("update item set size = size + 1 where id = " + (1 + round % 20));
            most = Math.max(most, readers().size());
        }
        rowcast.sync(PATIENCE);

        List<String> expected = DATABASE.query("select id || ' ' || size from item");
        for (Future<Mirror<Row>> mirror : mirrors) {
            assertThat(mirror.get().texts()).containsExactlyInAnyOrderElementsOf(expected);
        }
        assertThat(most).isBetween(1, 2 + 4);
    }

    @Test
    void checksAndFencesDoNotWaitBehindSnapshots() {
        // Two results, for the two connections.
        List<Subscription> slow = Stream.of(600, 601)
                .map(seconds -> LiveQuery.sql("select count(*) from square right join pg_sleep(?) on true", seconds))
                .map(query -> subscribe(query.withSnapshot(), new Mirror<>()))
                .toList();
        String sleepers = " from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
        try {
            eventually(() -> assertThat(DATABASE.query("select pid" + sleepers)).hasSize(2));
            Mirror<Row> other = new Mirror<>();
            subscribe(LiveQuery.sql("select id from item"), other);
            assertRefused(
                    () -> subscribe(LiveQuery.sql("select nothing from red"), other), "UNKNOWN_COLUMN", "nothing");
            DATABASE.execute("insert into item values (1)");
            eventually(() -> assertThat(other.history()).containsExactly("INSERTED 1"));
            assertThat(slow).allSatisfy(one -> assertThat(one.failure()).isNull());
        } finally {
            slow.forEach(Subscription::close);
            DATABASE.query("select pg_cancel_backend(pid)" + sleepers);
        }
    }

    @Test
    void readsGoOnAfterTheirConnectionsAreCut() {
        Mirror<Row> count = new Mirror<>();
        Subscription subscription = subscribe(LiveQuery.sql("select bit_or(id) from item"), count);
        rowcast.sync(PATIENCE);
        assertThat(readers())
                .isNotEmpty()
                .allSatisfy(pid -> DATABASE.query("select pg_terminate_backend(" + pid + ")"));
        DATABASE.execute("insert into item values (1)");

        eventually(() -> assertThat(count.texts()).containsExactly("1"));
        eventually(() -> assertThat(subscription.failure()).isNull());
    }

    @Test
    void feedIsQueuedBySyncAndRefusesRowSecurity() {
        Feeds feeds = application.getBean(Feeds.class);
        Feed feed = feeds.openNamed(Query.of("select id from item"), Options.DEFAULTS);
        opened.add(feed);
        write("insert into item values (1)");

        assertThat(feed.poll().batch().changes())
                .extracting(change -> change.row().get("id"))
                .containsExactly(1);
        assertThat(feed.poll()).isNull();
        assertRefused(
                () -> feeds.openNamed(Query.of("select * from guarded"), Options.DEFAULTS.withSnapshot(true)),
                "ROW_SECURITY",
                "public.guarded");
        assertRefused(
                () -> feeds.open(LiveQuery.sql("select count(*) from guarded")), "ROW_SECURITY", "public.guarded");
    }

    private <T> Subscription subscribe(LiveQuery<T> query, Mirror<T> mirror) {
        Subscription subscription = rowcast.subscribe(query, mirror);
        opened.add(subscription);
        return subscription;
    }

    private static void write(String... transactions) {
        DATABASE.execute(transactions);
        rowcast.sync(PATIENCE);
    }

    private static List<SubscriptionFailure> failuresOf(Subscription subscription) {
        return application.getBean(Received.class).failures.stream()
                .filter(failure -> failure.subscription().equals(subscription.id()))
                .toList();
    }

    private static List<String> readers() {
        return Applications.readers(DATABASE);
    }
}
