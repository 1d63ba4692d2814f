package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Raw SQL in an application without JPA. Each test has tables of its own. */
class SqlListenersTest {

    private static final TestDatabase DATABASE = new TestDatabase();
    private static ConfigurableApplicationContext application;
    private static Received received;

    @BeforeAll
    static void start() {
        DATABASE.execute("""
                create table parcel (id int primary key, state text);
                create table locker (id int primary key, free bool);
                create table memo (id int primary key, body text);
                create table item (id int primary key, unit_price numeric, state text, made_at timestamptz, sizes int[]);
                create table ledger (id int primary key);
                create table task (id int primary key);
                create table task_done (id int);
                create table share (id int primary key, parts int);
                create table signal (id int primary key, state text);
                create table visit (id int primary key, page text);
                create table complaint (id int primary key);
                create table tick (id int primary key);
                insert into parcel values (1, 'held');
                insert into locker values (5, true)""");
        application = DATABASE.start(
                Applications.withoutJpa(Received.class, Listeners.class, Worker.class, Ticks.class),
                "least.price=10.5",
                "rowcast.delivery.batch-size=3",
                "rowcast.delivery.retry-delay=10ms");
        received = application.getBean(Received.class);
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    @Test
    void rowLeavesAndReentersTheFilter() {
        DATABASE.execute(
                "update parcel set state = 'sent'",
                "update parcel set state = 'lost'",
                "update parcel set state = 'held'");

        eventually(() -> assertThat(received.keys("listeners.held")).containsExactly("DELETED 1", "INSERTED 1"));
        assertThat(received.rows("listeners.held"))
                .extracting(row -> ((Row) row).get("state"))
                .containsExactly("held", "held");
        eventually(() -> assertThat(received.keys("entering")).containsExactly("INSERTED 1"));
    }

    @Test
    void keyChangeIsADeleteAndThenAnInsert() {
        DATABASE.execute("update locker set id = 6");

        eventually(() -> assertThat(received.keys("listeners.free")).containsExactly("DELETED 5", "INSERTED 6"));
    }

    @Test
    void patternsMatchAsInTheDatabase() {
        DATABASE.execute(
                "insert into memo values (1, E'x\\ny'), (2, E'ok\\n'), (3, '5%'), (4, '55'), (5, null)",
                "insert into memo values (6, 'ok')");

        eventually(() -> {
            assertThat(received.rows("listeners.wildcard")).containsExactly("x\ny");
            assertThat(received.keys("listeners.whole")).containsExactly("INSERTED 6");
            assertThat(received.rows("listeners.escaped")).containsExactly("5%");
        });
    }

    @Test
    void recordIsFilledByColumnNameAndBindsAreResolvedAndTyped() {
        DATABASE.execute(
                "insert into item values (1, 9, 'OPEN', null, null), (2, 11, 'OPEN', '2025-01-02 03:04+02', '{1,NULL}')",
                "update item set state = 'SHUT'");

        OffsetDateTime made = OffsetDateTime.parse("2025-01-02T01:04Z");
        Item open = new Item(made, State.OPEN, new BigDecimal(11), 2, Arrays.asList(1L, null));
        Item shut = new Item(made, State.SHUT, new BigDecimal(11), 2, Arrays.asList(1L, null));
        eventually(() -> assertThat(received.rows("listeners.item")).containsExactly(open, shut));
        assertThat(received.of("listeners.item").get(1).previous()).isEqualTo(open);
    }

    @Test
    void largeTransactionArrivesAsBatchesAndTruncationAsAReset() {
        DATABASE.execute("insert into ledger select generate_series(1, 7)", "truncate ledger");

        List<ChangeBatch<Integer>> batches = application.getBean(Listeners.class).batches;
        eventually(() -> assertThat(batches).extracting(ChangeBatch::sequence).containsExactly(1L, 2L, 3L, 4L));
        assertThat(batches).extracting(ChangeBatch::complete).containsExactly(false, false, true, true);
        assertThat(batches.stream().flatMap(batch -> batch.changes().stream()).map(Change::row))
                .containsExactly(1, 2, 3, 4, 5, 6, 7, null);
        assertThat(batches.get(3).changes().get(0).kind()).isEqualTo(Change.Kind.RESET);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void failedTransactionalListenerRollsBackAndGoesOnFromTheChangeThatFailed(CapturedOutput output) {
        DATABASE.execute("insert into task values (1), (2), (3)");

        eventually(() -> assertThat(DATABASE.query("select id from task_done order by id"))
                .containsExactly("1", "2", "3"));
        assertThat(received.rows("worker.work")).containsExactly(1, 2, 2, 2, 3);
        assertThat(received.of("worker.work").subList(1, 4).stream()
                        .map(Change::id)
                        .distinct())
                .hasSize(1);
        assertThat(failures("worker.work"))
                .extracting(SubscriptionFailure::message)
                .containsExactly(
                        "the listener threw java.lang.IllegalStateException on attempt 1; trying again in 10 ms",
                        "the listener threw java.lang.IllegalStateException on attempt 2; trying again in 20 ms");
        assertThat(output)
                .contains("LISTENER_FAILED", "Worker.work(", "SQLSTATE 23505", "logging.level.io.rowcast=trace")
                .doesNotContain("confidential");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void traceLevelShowsTheMessageOfAListenersException(CapturedOutput output) {
        LoggingSystem logging = application.getBean(LoggingSystem.class);
        logging.setLogLevel("io.rowcast", LogLevel.TRACE);
        try {
            DATABASE.execute("insert into complaint values (1)");

            eventually(() -> assertThat(output).contains("IllegalStateException: complaint 1 is unfounded"));
        } finally {
            logging.setLogLevel("io.rowcast", null);
        }
    }

    @Test
    void evaluationFailureIsAnEventAndTheSubscriptionGoesOn() {
        DATABASE.execute("insert into share values (1, 0)", "insert into share values (2, 5)");

        eventually(() -> assertThat(received.rows("listeners.share")).containsExactly(20));
        assertThat(failures("listeners.share"))
                .extracting(SubscriptionFailure::code)
                .containsExactly("EVALUATION_FAILED");
    }

    @Test
    void rowThatDoesNotFitIsHeldOrParkedAndReportedWithoutItsValue() {
        DATABASE.execute("insert into signal values (1, 'OPEN'), (2, 'AJAR'), (3, 'SHUT')");

        eventually(() -> assertThat(failures("listeners.ownSignal")).hasSizeGreaterThan(1));
        assertThat(received.rows("listeners.ownSignal")).containsExactly(State.OPEN);
        eventually(() -> assertThat(received.rows("listeners.signal")).containsExactly(State.OPEN, State.SHUT));
        eventually(() -> assertThat(failures("listeners.signal"))
                .extracting(SubscriptionFailure::code)
                .containsExactly("ROW_NOT_MAPPED", "PARKED"));
        assertThat(List.of(
                        failures("listeners.ownSignal").get(0),
                        failures("listeners.signal").get(0)))
                .allSatisfy(failure -> assertThat(failure.message())
                        .contains("State", "'state'")
                        .doesNotContain("AJAR"))
                .extracting(SubscriptionFailure::code)
                .containsOnly("ROW_NOT_MAPPED");
    }

    @Test
    void oldRowThatTheDatabaseDidNotLogIsReportedAsUnanswered() {
        DATABASE.execute(
                "insert into visit values (1, 'home')",
                "alter table visit replica identity default",
                "delete from visit",
                "insert into visit values (2, 'home')");

        for (String subscription : List.of("listeners.home", "listeners.visit")) {
            eventually(() -> assertThat(received.keys(subscription)).containsExactly("INSERTED 1", "INSERTED 2"));
            assertThat(failures(subscription))
                    .extracting(SubscriptionFailure::code)
                    .containsExactly("UNANSWERED");
        }
    }

    @Test
    void inheritedMethodOfALazyBeanGetsItsTypeArgumentOnADeliveryThread() {
        DATABASE.execute("insert into tick values (8)");

        eventually(() -> assertThat(received.rows("ticks.tick")).containsExactly(8L));
        assertThat(application.getBean(Ticks.class).thread).startsWith("rowcast-delivery-");
    }

    private static List<SubscriptionFailure> failures(String subscription) {
        return received.failures.stream()
                .filter(failure -> failure.subscription().equals(subscription))
                .toList();
    }

    enum State {
        OPEN,
        SHUT
    }

    record Item(OffsetDateTime madeAt, State state, BigDecimal unitPrice, long id, List<Long> sizes) {}

    record Visit(int id, String page) {}

    @Component("listeners")
    static class Listeners {

        final List<ChangeBatch<Integer>> batches = new CopyOnWriteArrayList<>();

        @Autowired
        Received received;

        @Subscribe(sql = "select * from parcel where state = 'held'")
        private void held(Change<Row> change) {
            received.add(change);
        }

        @Subscribe(
                id = "entering",
                sql = "select * from parcel where state = $1",
                binds = "held",
                on = Change.Kind.INSERTED)
        void entering(Change<?> change) {
            received.add(change);
        }

        @Subscribe(sql = "select * from locker where free")
        void free(Change<Row> change) {
            received.add(change);
        }

        @Subscribe(sql = "select body from memo where body like 'x%y'")
        void wildcard(Change<String> change) {
            received.add(change);
        }

        @Subscribe(sql = "select * from memo where body like 'ok'")
        void whole(Change<Row> change) {
            received.add(change);
        }

        @Subscribe(sql = "select body from memo where body like '5!%' escape '!'")
        void escaped(Change<String> change) {
            received.add(change);
        }

        @Subscribe(sql = "select * from item where unit_price > :least", binds = "${least.price}")
        void item(Change<Item> change) {
            received.add(change);
        }

        @Subscribe(sql = "select id from ledger")
        void ledger(ChangeBatch<Integer> batch) {
            batches.add(batch);
        }

        @Subscribe(sql = "select id from complaint")
        void complaint(Change<Integer> change) {
            received.add(change);
            if (received.of(change.subscription()).size() == 1) {
                throw new IllegalStateException("complaint " + change.row() + " is unfounded");
            }
        }

        @Subscribe(sql = "select 100 / parts from share")
        void share(Change<Integer> change) {
            received.add(change);
        }

        @Subscribe(sql = "select state from signal")
        void signal(Change<State> change) {
            received.add(change);
        }

        @Subscribe(sql = "select state from signal", scope = Subscribe.Scope.INSTANCE)
        void ownSignal(Change<State> change) {
            received.add(change);
        }

        @Subscribe(sql = "select * from visit where page = 'home'")
        void home(Change<Row> change) {
            received.add(change);
        }

        @Subscribe(sql = "select * from visit")
        void visit(Change<Visit> change) {
            received.add(change);
        }
    }

    @Component("worker")
    static class Worker {

        private final AtomicInteger failuresLeft = new AtomicInteger(2);

        @Autowired
        Received received;

        @Autowired
        JdbcTemplate jdbc;

        @Transactional
        @Subscribe(sql = "select id from task")
        void work(Change<Integer> change) {
            received.add(change);
            jdbc.update("insert into task_done values (?)", change.row());
            if (change.row() == 2 && failuresLeft.getAndDecrement() > 0) {
                throw new IllegalStateException("confidential", new SQLException("confidential", "23505"));
            }
        }
    }

    abstract static class Counter<T> {

        volatile String thread;

        @Autowired
        Received received;

        @Subscribe(sql = "select id from tick")
        void tick(Change<T> change) {
            thread = Thread.currentThread().getName();
            received.add(change);
        }
    }

    @Lazy
    @Component("ticks")
    static class Ticks extends Counter<Long> {}
}
