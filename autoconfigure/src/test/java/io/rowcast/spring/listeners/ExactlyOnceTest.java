package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.model.Customer;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Whatever befalls a transactional listener's call, each order gets one shipment. */
class ExactlyOnceTest {

    private static final String[] SETTINGS = {
        "rowcast.delivery.retry-delay=5ms", "rowcast.delivery.max-retry-delay=50ms", "rowcast.delivery.max-attempts=3"
    };

    private final TestDatabase database = new TestDatabase();

    @BeforeEach
    void createTables() {
        database.execute(
                "create table ordered (id int primary key, mishap text, times int default 1)",
                "create table shipment (ordered int, isolation text)",
                "create table once (id int unique deferrable initially deferred)");
    }

    @AfterEach
    void stop() {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyMishapLeavesOneShipment(boolean jpa) {
        ConfigurableApplicationContext application = database.start(
                jpa
                        ? Applications.withJpa(Shipping.class, Received.class)
                        : Applications.withoutJpa(Shipping.class, Received.class),
                SETTINGS);
        for (Mishap mishap : Mishap.values()) {
            database.execute("insert into ordered values (" + mishap.ordinal() + ", '" + mishap + "')");
        }

        application.getBean(Rowcast.class).sync(Applications.PATIENCE);

        Shipping shipping = application.getBean(Shipping.class);
        for (Mishap mishap : Mishap.values()) {
            assertThat(database.query("select isolation from shipment where ordered = " + mishap.ordinal()))
                    .as(mishap.name())
                    .containsExactly("serializable");
            assertThat(shipping.calls(mishap.ordinal())).as(mishap.name()).isEqualTo(mishap.calls);
        }
        assertThat(application.getBean(Received.class).failures)
                .extracting(SubscriptionFailure::code)
                .doesNotContain("PARKED");
    }

    @Test
    void failureAtTheFlushRollsBackAndIsRetried() {
        ConfigurableApplicationContext application = database.start(Applications.withJpa(Enrolling.class), SETTINGS);
        database.execute("insert into customer (id) values (0)", "insert into ordered (id) values (1)");

        application.getBean(Rowcast.class).sync(Applications.PATIENCE);

        assertThat(database.query("select id from customer order by id")).containsExactly("0", "1");
        assertThat(database.query("select ordered from shipment")).containsExactly("1");
    }

    @Test
    void brokenConnectionsParkNothing() {
        ConfigurableApplicationContext application = database.start(Applications.withoutJpa(Shipping.class), SETTINGS);
        database.execute("insert into ordered values (1, 'LOSES_CONNECTION', 5)");

        application.getBean(Rowcast.class).sync(Applications.PATIENCE);

        assertThat(application.getBean(Shipping.class).calls(1)).isEqualTo(6);
        assertThat(database.query("select ordered from shipment")).containsExactly("1");
    }

    @Test
    void parkedOrderStaysParkedAcrossARestartWhileOthersAreShipped() {
        ConfigurableApplicationContext first =
                database.start(Applications.withoutJpa(Shipping.class, Received.class), SETTINGS);
        database.execute("insert into ordered values (1, 'THROWS', 3), (2, 'NONE', 0)");
        first.getBean(Rowcast.class).sync(Applications.PATIENCE);
        assertThat(first.getBean(Received.class).failures)
                .extracting(SubscriptionFailure::code)
                .containsExactly("LISTENER_FAILED", "LISTENER_FAILED", "PARKED");
        first.close();
        database.execute(
                "update ordered set mishap = 'NONE', times = 9 where id = 1", "insert into ordered values (3, 'NONE')");

        ConfigurableApplicationContext second = database.start(Applications.withoutJpa(Shipping.class), SETTINGS);
        second.getBean(Rowcast.class).sync(Applications.PATIENCE);

        assertThat(database.query("select ordered from shipment order by 1")).containsExactly("2", "3");
        assertThat(second.getBean(Shipping.class).calls(1)).isZero();
    }

    @Test
    void callThatAShutdownInterruptsIsRolledBackAndMadeAgain() {
        ConfigurableApplicationContext first =
                database.start(Applications.withoutJpa(Sleeping.class), "rowcast.shutdown-timeout=3s", "sleep=true");
        database.execute("insert into ordered (id) values (1)");
        eventually(() -> assertThat(first.getBean(Sleeping.class).hasWritten()).isTrue());

        first.close();
        database.start(Applications.withoutJpa(Sleeping.class), "sleep=false")
                .getBean(Rowcast.class)
                .sync(Applications.PATIENCE);

        assertThat(database.query("select isolation from shipment")).containsExactly("awake");
    }

    @Test
    void settingThatDefeatsItFailsTheStartByName() {
        assertThatThrownBy(() -> database.start(Applications.withoutJpa(Apart.class)))
                .hasStackTraceContaining("bean 'exactlyOnceTest.Apart', method ExactlyOnceTest.Apart#ship")
                .hasStackTraceContaining("propagation REQUIRES_NEW");
    }

    /** What goes wrong after the shipment has been inserted. */
    enum Mishap {
        NONE(1),
        THROWS(2),
        THROWS_CHECKED(2),
        THROWS_TOLERATED(1),
        MARKS_ROLLBACK_ONLY(2),
        SWALLOWS_SQL_ERROR(2),
        FAILS_BEFORE_COMMIT(2),
        FAILS_AT_COMMIT(2),
        FAILS_AFTER_COMMIT(1),
        LOSES_CONNECTION(2),
        LEAVES_INTERRUPT(1),
        FOLLOWS_INTERRUPT(1);

        final int calls;

        Mishap(int calls) {
            this.calls = calls;
        }
    }

    record Order(int id, Mishap mishap, int times) {}

    static class Shipping {

        private final Map<Integer, Integer> calls = new ConcurrentHashMap<>();
        private final JdbcTemplate jdbc;

        Shipping(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        int calls(int order) {
            return calls.getOrDefault(order, 0);
        }

        @Subscribe(sql = "select * from ordered")
        @Transactional(isolation = Isolation.SERIALIZABLE, noRollbackFor = ArithmeticException.class)
        void ship(Change<Order> change) throws IOException {
            Order order = change.row();
            jdbc.update("insert into shipment values (?, current_setting('transaction_isolation'))", order.id());
            if (calls.merge(order.id(), 1, Integer::sum) <= order.times()) {
                suffer(order.mishap());
            }
        }

        private void suffer(Mishap mishap) throws IOException {
            switch (mishap) {
                case THROWS -> throw new IllegalStateException();
                case THROWS_CHECKED -> throw new IOException();
                case THROWS_TOLERATED -> throw new ArithmeticException();
                case MARKS_ROLLBACK_ONLY ->
                    TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
                case SWALLOWS_SQL_ERROR ->
                    assertThatThrownBy(() -> jdbc.execute("select 1 / 0")).isInstanceOf(DataAccessException.class);
                case FAILS_BEFORE_COMMIT, FAILS_AFTER_COMMIT ->
                    TransactionSynchronizationManager.registerSynchronization(
                            new Failing(mishap == Mishap.FAILS_BEFORE_COMMIT));
                case FAILS_AT_COMMIT -> jdbc.update("insert into once values (1), (1)");
                case LOSES_CONNECTION -> jdbc.execute("select pg_terminate_backend(pg_backend_pid())");
                case LEAVES_INTERRUPT -> Thread.currentThread().interrupt();
                default -> {}
            }
        }
    }

    private record Failing(boolean before) implements TransactionSynchronization {

        @Override
        public void beforeCommit(boolean readOnly) {
            if (before) {
                throw new IllegalStateException();
            }
        }

        @Override
        public void afterCommit() {
            throw new IllegalStateException();
        }
    }

    @jakarta.transaction.Transactional(jakarta.transaction.Transactional.TxType.MANDATORY)
    static class Enrolling {

        private final AtomicInteger calls = new AtomicInteger();

        @PersistenceContext
        private EntityManager entities;

        /** The first call takes an id that is in use, which only the flush finds out. */
        @Subscribe(sql = "select id from ordered")
        public void enrol(Change<Integer> change) {
            entities.createNativeQuery("insert into shipment values (1)").executeUpdate();
            Customer customer = new Customer();
            ReflectionTestUtils.setField(customer, "id", (long) calls.getAndIncrement());
            entities.persist(customer);
        }
    }

    static class Apart {

        @Subscribe(sql = "select id from ordered")
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void ship(Change<Integer> change) {}
    }

    static class Sleeping {

        private final JdbcTemplate jdbc;
        private final boolean sleeps;
        private volatile boolean written;

        Sleeping(JdbcTemplate jdbc, Environment environment) {
            this.jdbc = jdbc;
            this.sleeps = environment.getRequiredProperty("sleep", Boolean.class);
        }

        boolean hasWritten() {
            return written;
        }

        @Subscribe(sql = "select id from ordered")
        @Transactional(propagation = Propagation.SUPPORTS, noRollbackFor = Exception.class)
        void ship(Change<Integer> change) throws InterruptedException {
            jdbc.update("insert into shipment values (?, ?)", change.row(), sleeps ? "asleep" : "awake");
            written = true;
            if (sleeps) {
                new CountDownLatch(1).await();
            }
        }
    }
}
