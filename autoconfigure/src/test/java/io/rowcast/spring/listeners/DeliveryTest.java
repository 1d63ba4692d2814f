package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.model.Customer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What a stuck listener does to the others, to the slot and to shutdown. */
class DeliveryTest {

    private final TestDatabase database = new TestDatabase();
    private final List<Errands> started = new ArrayList<>();

    @BeforeEach
    void createTables() {
        database.execute("create table errand (id int primary key); create table chore (id int primary key)");
    }

    @AfterEach
    void stop() {
        started.forEach(Errands::unblock);
        database.close();
    }

    @Test
    void shutdownAbandonsAStuckListenerAndItsReplacementGetsTheRow() {
        Errands stuck = new Errands();
        ConfigurableApplicationContext first = start(stuck, "rowcast.shutdown-timeout=4s");
        database.execute(
                "insert into chore values (1)", "insert into errand values (1)", "insert into chore values (2)");
        eventually(() -> assertThat(stuck.errands).hasSize(1));
        eventually(() -> assertThat(stuck.chores).containsExactly(1, 2));

        first.close();

        assertThat(database.slot("active")).containsExactly("f");
        Errands replacement = new Errands();
        replacement.unblock();
        ConfigurableApplicationContext second = start(replacement);
        eventually(() -> assertThat(replacement.errands).extracting(Change::row).containsExactly(1));
        assertThat(replacement.errands.get(0).id())
                .isEqualTo(stuck.errands.get(0).id());
        second.getBean(Rowcast.class).sync(Applications.PATIENCE);
        assertThat(replacement.chores).isEmpty();
    }

    @Test
    void stuckListenerHoldsUpNeitherCaptureNorTheSlot() {
        Errands errands = new Errands();
        ConfigurableApplicationContext application =
                start(errands, "rowcast.delivery.backlog-size=1B", "spring.aop.proxy-target-class=false");
        assertThat(AopUtils.isJdkDynamicProxy(application.getBean("errands"))).isTrue();
        Rowcast rowcast = application.getBean(Rowcast.class);
        database.execute("insert into errand values (1)");

        database.execute(
                "insert into chore values (1)",
                "insert into errand values (2)",
                "insert into errand values (3)",
                "insert into errand values (4)");
        String beforeLast = database.query("select pg_current_wal_lsn()").get(0);
        database.execute("insert into chore values (2)");

        eventually(() -> assertThat(errands.chores).containsExactly(1, 2));
        eventually(() -> assertRefused(
                () -> rowcast.sync(Duration.ofMillis(500)), "TIMEOUT", "'errands.errand' has not handled"));
        eventually(() -> assertThat(database.slot("confirmed_flush_lsn > '" + beforeLast + "'"))
                .containsExactly("t"));
        Mirror<Row> meanwhile = new Mirror<>();
        rowcast.subscribe(LiveQuery.sql("select id from chore").withSnapshot(), meanwhile);
        eventually(() -> assertThat(meanwhile.texts()).containsExactlyInAnyOrder("1", "2"));
        assertThat(errands.errands).hasSize(1);

        errands.unblock();
        eventually(() -> assertThat(errands.errands).extracting(Change::row).containsExactly(1, 2, 3, 4));
        rowcast.sync(Applications.PATIENCE);
        assertThat(meanwhile.history()).hasSize(3);

        application.stop();
        database.execute("insert into chore values (3)");
        application.start();
        eventually(() -> assertThat(errands.chores).containsExactly(1, 2, 3));
    }

    @Test
    void everySubscriptionHearsThatCaptureHasStoppedEvenIfItsListenerIsStuck() {
        Errands stuck = new Errands();
        ConfigurableApplicationContext application = start(stuck);
        Received received = application.getBean(Received.class);
        database.execute("insert into errand values (1)");
        eventually(() -> assertThat(stuck.errands).hasSize(1));

        application.getBean(Subscribers.class).sink().ended("a change cannot be decoded", "0/1");

        eventually(() -> assertThat(received.failures)
                .extracting(SubscriptionFailure::subscription)
                .containsExactlyInAnyOrder("errands.errand", "errands.chore"));
        assertThat(received.failures).allSatisfy(failure -> {
            assertThat(failure.code()).isEqualTo("CAPTURE_STOPPED");
            assertThat(failure.message()).contains("a change cannot be decoded");
        });
    }

    @Test
    void eventsAreHeardDuringShutdownAndFromTheFirstMomentOfALazyStart() {
        ConfigurableApplicationContext first = database.start(Applications.withJpa(Newcomers.class));
        Newcomers before = first.getBean(Newcomers.class);
        database.execute("insert into customer (id) values (1), (2), (3)");
        eventually(() -> assertThat(before.ids).containsExactly(1L));

        first.close();

        assertThat(before.ids).containsExactly(1L, 2L, 3L);
        database.execute("insert into customer (id) values (4)");
        ConfigurableApplicationContext second = database.start(
                Applications.withJpa(Newcomers.class).properties("spring.jpa.hibernate.ddl-auto=none"),
                "spring.main.lazy-initialization=true");
        eventually(() -> assertThat(second.getBean(Newcomers.class).ids).containsExactly(4L));
    }

    private ConfigurableApplicationContext start(Errands errands, String... properties) {
        started.add(errands);
        return database.start(
                Applications.withoutJpa(Received.class)
                        .initializers(context -> ((GenericApplicationContext) context)
                                .registerBean("errands", Errands.class, () -> errands)),
                properties);
    }

    /** Holds its first event until the context closes. */
    static class Newcomers {

        final List<Long> ids = new CopyOnWriteArrayList<>();
        private final CountDownLatch closing = new CountDownLatch(1);

        @Bean
        @Subscribe
        static Specification<Customer> everyone() {
            return Specification.unrestricted();
        }

        @EventListener
        void on(Change<Customer> change) throws InterruptedException {
            ids.add(change.row().getId());
            closing.await();
        }

        @EventListener(ContextClosedEvent.class)
        void close() {
            closing.countDown();
        }
    }

    /** Lets the bean be a JDK proxy. */
    interface Duties {

        void errand(Change<Integer> change);

        void chore(Change<Integer> change);
    }

    static class Errands implements Duties {

        final List<Change<Integer>> errands = new CopyOnWriteArrayList<>();
        final List<Integer> chores = new CopyOnWriteArrayList<>();
        final Semaphore permits = new Semaphore(0);

        @Override
        @Subscribe(sql = "select id from errand")
        public void errand(Change<Integer> change) {
            errands.add(change);
            permits.acquireUninterruptibly();
        }

        @Override
        @Transactional
        @Subscribe(sql = "select id from chore")
        public void chore(Change<Integer> change) {
            assertThat(TransactionSynchronizationManager.isActualTransactionActive())
                    .isTrue();
            chores.add(change.row());
        }

        void unblock() {
            permits.release(100_000);
        }
    }
}
