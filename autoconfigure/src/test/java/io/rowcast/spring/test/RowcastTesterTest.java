package io.rowcast.spring.test;

import static io.rowcast.Change.Kind.DELETED;
import static io.rowcast.Change.Kind.INSERTED;
import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rowcast.Row;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.test.HelpDesk.Desk;
import io.rowcast.spring.test.HelpDesk.Hour;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.transaction.annotation.Transactional;

/** The same tests on PostgreSQL, on H2, and in the first context again, which Spring has paused meanwhile. */
@SpringBootTest(
        classes = HelpDesk.class,
        properties = {
            "spring.main.web-application-type=none",
            "spring.jpa.hibernate.ddl-auto=create",
            "spring.flyway.enabled=false",
            "spring.liquibase.enabled=false",
            "rowcast.delivery.max-attempts=2",
            "rowcast.delivery.retry-delay=10ms",
            "rowcast.delivery.max-retry-delay=100ms"
        })
@AutoConfigureRowcastTester(clock = "2025-03-09T10:00+01:00[Europe/Berlin]", timeout = "2m")
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class RowcastTesterTest {

    @Nested
    @Order(1)
    class OnPostgres extends PostgresCases {}

    @Nested
    @Order(2)
    @DirtiesContext
    class OnH2 extends Cases {

        @Test
        void aWaitThatTakesTooLongNamesTheListenerAndHasItsException(@Autowired BeanFactory beans) {
            RowcastTester hasty =
                    new RowcastTester(beans, beans.getBean(Observations.class), null, Duration.ofMillis(500));
            TestSubscription<Long> shown = rowcast.observe("desk.show", Long.class);
            Desk.JAMS.set(Integer.MAX_VALUE);
            insert(1, "CLOSED", 14);

            // On a busy machine, a wait may end before the listener has been called.
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> assertThatThrownBy(hasty::awaitDelivery)
                            .isInstanceOf(AssertionError.class)
                            .hasMessageContainingAll("within 500 ms", "'desk.show' has not handled its changes")
                            .hasRootCauseMessage("paper jam"));
            Desk.JAMS.set(0);
            shown.assertChanges().hasInserted(1L).hasNoOthers();

            assertThatIllegalStateException()
                    .isThrownBy(() -> hasty.advanceTime(Duration.ofHours(1)))
                    .withMessageContaining("@AutoConfigureRowcastTester(clock = ");
        }

        @Test
        void aListenerThatSetsItselfOffIsNotWaitedForWithoutEnd(@Autowired BeanFactory beans) {
            Desk.lastEscalation = Long.MAX_VALUE;
            insert(1, "ESCALATED", 1);

            // The hint takes a few rounds, for which a busy machine needs longer.
            AtomicLong millis = new AtomicLong(200);
            await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> {
                Duration timeout = Duration.ofMillis(millis.getAndUpdate(last -> 2 * last));
                RowcastTester hasty = new RowcastTester(beans, beans.getBean(Observations.class), null, timeout);
                assertThatThrownBy(hasty::awaitDelivery).hasMessageContaining("setting itself off");
            });
            Desk.lastEscalation = 0;
            rowcast.awaitDelivery();
        }

        @Test
        void aWrongSubscriptionOrSettingIsRefusedWithWhatWouldBeRight() {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> rowcast.observe("desk.prnt", Long.class))
                    .withMessageContaining(
                            "[desk.escalate, desk.print, desk.report, desk.share, desk.show, openTickets]");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> rowcast.observe("desk.print", Ticket.class))
                    .withMessageContaining("are of java.lang.Long");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> rowcast.advanceTime(Duration.ofSeconds(-1)))
                    .withMessageContaining("cannot go back");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> new TesterCustomizerFactory().createContextCustomizer(NoZone.class, List.of()))
                    .withMessageContaining("such as 2025-03-09T09:00:00Z");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> new TesterCustomizerFactory().createContextCustomizer(NoTime.class, List.of()))
                    .withMessageContaining("from 1ms to 1d");
        }
    }

    @Nested
    @Order(3)
    @DirtiesContext
    class OnPostgresAgain extends PostgresCases {

        @Test
        void theContextIsTheCachedOne() {
            assertThat(PostgresCases.contexts).isEqualTo(1);
        }
    }

    @AutoConfigureRowcastTester(clock = "2025-03-09T09:00")
    static final class NoZone {}

    @AutoConfigureRowcastTester(timeout = "0s")
    static final class NoTime {}

    abstract static class PostgresCases extends Cases {
        static int contexts;

        @DynamicPropertySource
        static void database(DynamicPropertyRegistry properties) {
            contexts++;
            ThrowawayPostgres postgres = ThrowawayPostgres.shared();
            String url = postgres.url(postgres.createDatabase());
            properties.add("spring.datasource.url", () -> url);
        }
    }

    abstract static class Cases {
        private static TestSubscription<Row> ofEarlierTest;

        @Autowired
        RowcastTester rowcast;

        @Autowired
        private JdbcTemplate jdbc;

        @Autowired
        private Clock clock;

        @BeforeEach
        void empty() {
            Desk.JAMS.set(0);
            Desk.lastEscalation = 5;
            jdbc.update("delete from ticket");
            // On H2, the same row inserted again could otherwise cancel out.
            if (!TestTransaction.isActive()) {
                rowcast.awaitDelivery();
            }
        }

        @Test
        void eventsAreSeenOnceFromTheCallOn() {
            insert(1, "OPEN", 1);
            TestSubscription<Ticket> open = rowcast.observe("openTickets", Ticket.class);
            open.assertChanges().isEmpty();

            insert(2, "OPEN", 1);
            insert(3, "CLOSED", 1);
            jdbc.update("update ticket set priority = 2 where id = 1");
            open.assertChanges()
                    .mapping(ticket -> ticket.id + ":" + ticket.priority)
                    .hasInserted("2:1")
                    .hasUpdated("1:2")
                    .hasNoOthers();

            jdbc.update("update ticket set status = 'CLOSED' where id = 2");
            open.assertChanges().hasKinds(DELETED).rows().allMatch(ticket -> ticket.status == Ticket.Status.OPEN);
            open.assertChanges().isEmpty();
        }

        @Test
        void aWaitIncludesWhatListenersWriteInTheirTurn() {
            insert(1, "ESCALATED", 1);

            rowcast.awaitDelivery();

            assertThat(jdbc.queryForList("select id from ticket order by id", Long.class))
                    .containsExactly(1L, 2L, 3L, 4L, 5L);
        }

        /** The second run could not take the id, and would get the first one's backlog, if that had stayed. */
        @RepeatedTest(2)
        void aQueryIsFollowedUntilItsTestEnds() {
            insert(1, "OPEN", 1);
            TestSubscription<Row> open = rowcast.subscribe(LiveQuery.sql("select id from ticket where status = 'OPEN'")
                    .durable("mine")
                    .withSnapshot());
            open.assertChanges()
                    .mapping(row -> row.get("id"))
                    .hasReset()
                    .hasInserted(1L)
                    .hasNoOthers();

            insert(2, "OPEN", 1);
            jdbc.update("delete from ticket where id = 1");
            assertThat(open.awaitRows()).extracting(row -> row.get("id")).containsExactly(2L);

            if (ofEarlierTest != null) {
                assertThatIllegalStateException()
                        .isThrownBy(ofEarlierTest::awaitChanges)
                        .withMessageContaining("ended with its test");
            }
            ofEarlierTest = open;
        }

        @Test
        void windowsCloseAndExpireWhenTheTestSaysSo() {
            assertThat(clock.getZone()).isEqualTo(ZoneId.of("Europe/Berlin"));
            Instant hour = clock.instant().truncatedTo(HOURS).plus(1, HOURS);
            TestSubscription<Hour> hours = rowcast.observe("desk.report", Hour.class);
            open(1, hour);

            rowcast.advanceTimeTo(hour.plus(Duration.ofMinutes(65)).minusMillis(1));
            hours.assertChanges().isEmpty();
            open(2, hour);
            rowcast.advanceTime(Duration.ofMillis(1));
            open(3, hour);
            hours.assertChanges().hasInserted(new Hour(hour, 2)).hasNoOthers();

            rowcast.advanceTime(Duration.ofHours(2));
            hours.assertChanges().hasExpired(new Hour(hour, 2)).hasDeleted().hasNoOthers();
            assertThat(clock.withZone(ZoneOffset.UTC).instant()).isEqualTo(hour.plus(Duration.ofMinutes(185)));
        }

        @Test
        @Transactional
        void aTransactionalTestIsToldThatItNeverCommits() {
            TestSubscription<Ticket> open = rowcast.observe("openTickets", Ticket.class);
            insert(77, "OPEN", 1);

            assertThatThrownBy(open::assertChanges)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll("@Transactional", "TestTransaction.flagForCommit()");

            TestTransaction.flagForCommit();
            TestTransaction.end();
            open.assertChanges().mapping(ticket -> ticket.id).hasInserted(77L);
        }

        @Test
        void aRetriedChangeCountsOnceAndAParkedOneFailsTheTestWithTheListenersException(
                @Autowired DurableSubscriptions durable) {
            TestSubscription<Long> printed = rowcast.observe("desk.print", Long.class);
            Desk.JAMS.set(1);
            insert(1, "CLOSED", 13);
            printed.assertChanges().hasKinds(INSERTED);

            Desk.JAMS.set(2);
            insert(2, "CLOSED", 13);
            assertThatThrownBy(rowcast::awaitDelivery)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("'desk.print' has failed with PARKED")
                    .hasRootCauseMessage("paper jam");

            durable.retryAll("desk.print");
            printed.assertChanges().hasInserted(2L).hasNoOthers();
        }

        @Test
        void aQueryThatFailsForARowDoesNotPassForOneWithoutChanges() {
            TestSubscription<Row> shares = rowcast.subscribe(LiveQuery.sql("select id, 10 / priority from ticket"));
            insert(1, "CLOSED", 0);

            assertThatThrownBy(shares::awaitChanges)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("EVALUATION_FAILED");

            TestSubscription<Integer> declared = rowcast.observe("desk.share", Integer.class);
            insert(15, "CLOSED", 15);
            assertThatThrownBy(declared::awaitChanges).hasMessageContaining("has failed with EVALUATION_FAILED");
        }

        void insert(long id, String status, int priority) {
            jdbc.update("insert into ticket (id, status, priority) values (?, ?, ?)", id, status, priority);
        }

        private void open(long id, Instant at) {
            jdbc.update("insert into ticket (id, opened_at) values (?, ?)", id, at.atOffset(ZoneOffset.UTC));
        }
    }
}
