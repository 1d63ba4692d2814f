package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** Losses that need no server of their own. */
@ExtendWith(OutputCaptureExtension.class)
class GapTest {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private final StoringSubscribers subscribers = new StoringSubscribers("a", "b");

    @BeforeEach
    void createTables() {
        database.execute("create table a (id int primary key); create table b (id int primary key)");
    }

    @Test
    void streamResumesAfterTheStoredPositionThoughTheSlotIsBehind() throws Exception {
        ConfigurableApplicationContext application = database.capture(subscribers);
        Capture first = subscribers.nextStart();
        database.execute("insert into a values (1)", "insert into a values (2)");
        String position = subscribers.next().position();
        subscribers.next();
        application.stop();
        subscribers.stored = new Bookmark(position, first.sourceIdentity());

        application.start();

        Capture second = subscribers.nextStart();
        assertThat(first.slotExisted()).isFalse();
        assertThat(first.gap()).isNull();
        assertThat(second.slotExisted()).isTrue();
        assertThat(second.gap()).isNull();
        assertThat(second.startPosition()).isEqualTo(position);
        assertThat(subscribers.storeNext()).containsExactly("INSERTED [2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select pg_drop_replication_slot('NAME')                            | no longer exists
            select pg_replication_slot_advance('NAME', pg_current_wal_lsn())   | past Rowcast's position
            drop publication NAME                                              | has been dropped
            drop publication NAME; create publication NAME for table a, b      | has been dropped
            """)
    void lossWhileStoppedIsFoundByEachStartUntilItIsStored(String fault, String cause, CapturedOutput log)
            throws Exception {
        ConfigurableApplicationContext application = database.capture(subscribers);
        subscribers.nextStart();
        application.close();
        database.execute("insert into a values (1)", fault.replace("NAME", database.name()));

        subscribers.beforeStoring = () -> {
            throw new IllegalStateException("crash");
        };
        assertThatThrownBy(() -> database.capture(subscribers)).hasRootCauseMessage("crash");
        assertThat(subscribers.capture().gap()).contains(cause);
        assertThat(log.getAll().lines()).anyMatch(line -> line.contains("ERROR") && line.contains(cause));

        subscribers.beforeStoring = () -> {};
        application = database.capture(subscribers);
        assertThat(subscribers.nextStart().gap()).isNotNull();
        database.execute("insert into a values (2)");
        assertThat(subscribers.storeNext()).containsExactly("INSERTED [2]");

        application.close();
        database.capture(subscribers);
        assertThat(subscribers.nextStart().gap()).isNull();
    }

    @Test
    void storeOfAnotherDatabaseOrServerIsAGap() throws Exception {
        try (TestDatabase other = new TestDatabase()) {
            other.execute("create table a (id int primary key); create table b (id int primary key)");
            other.capture(subscribers);
            subscribers.nextStart();
        }
        database.capture(subscribers).close();
        assertThat(subscribers.nextStart().gap()).contains("another database");

        Bookmark stored = subscribers.stored;
        subscribers.stored =
                new Bookmark(stored.position(), stored.sourceIdentity().replaceFirst("/\\d+", "/7"));
        database.capture(subscribers);
        assertThat(subscribers.nextStart().gap()).contains("another PostgreSQL server");
    }

    @Test
    void failedStartKeepsANewSlotThatTheStoreDependsOn() throws Exception {
        StoringSubscribers failing = new StoringSubscribers("a") {
            @Override
            public TransactionSink sink() {
                throw new IllegalStateException("crash");
            }
        };
        assertThatThrownBy(() -> database.capture(failing)).hasRootCauseMessage("crash");
        database.execute("insert into a values (1)");

        subscribers.stored = failing.stored;
        database.capture(subscribers);
        assertThat(subscribers.nextStart().gap()).isNull();
        assertThat(subscribers.storeNext()).containsExactly("INSERTED [1]");
    }

    @Test
    void instanceThatWaitsForTheSlotReadsTheStoreAfterItsPredecessor(CapturedOutput log) throws Exception {
        // With a store of its own it takes no lease, so the successor does not follow it.
        ConfigurableApplicationContext predecessor = database.capture(subscribers, "rowcast.store.url=jdbc:h2:mem:own");
        StoringSubscribers successor = new StoringSubscribers("a", "b") {
            @Override
            public TableNeeds plan(SourceDatabase source) {
                stored = subscribers.stored;
                return super.plan(source);
            }
        };
        CompletableFuture<?> started = CompletableFuture.runAsync(() -> database.capture(successor));
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(log).contains("Waiting for another process"));
        database.execute("insert into a values (1)");
        subscribers.storeNext();
        database.execute("insert into a values (2)");
        predecessor.close();

        started.get(1, TimeUnit.MINUTES);
        assertThat(successor.nextStart().gap()).isNull();
        assertThat(successor.storeNext()).containsExactly("INSERTED [2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select pg_drop_replication_slot('NAME')                            | no longer exists
            select pg_replication_slot_advance('NAME', pg_current_wal_lsn())   | past Rowcast's position
            """)
    void lossWhileDisconnectedIsAGapAlsoWithoutAStore(String fault, String cause) throws Exception {
        RecordingSubscribers plain = new RecordingSubscribers("a");
        CaptureLifecycle capture = database.capture(plain).getBean(CaptureLifecycle.class);

        try (Connection inside = database.connect()) {
            allowConnections(false);
            TestDatabase.run(
                    inside,
                    "select pg_terminate_backend(pid, 10000) from pg_stat_activity"
                            + " where datname = current_database() and pid <> pg_backend_pid()");
            TestDatabase.run(inside, "insert into a values (1)");
            TestDatabase.run(inside, fault.replace("NAME", database.name()));
        } finally {
            allowConnections(true);
        }

        await().atMost(PATIENCE).until(() -> plain.capture().gap() != null && isCapturing(capture));
        assertThat(plain.capture().gap()).contains(cause);
        database.execute("insert into a values (2)");
        assertThat(plain.next().results(plain.catalog(), "select id from a")).containsExactly("INSERTED [2]");
        assertThat(plain.endReason()).isNull();
    }

    @Test
    void publicationDroppedBetweenTwoStartsOfOneProcessIsAGapAlsoWithoutAStore() {
        RecordingSubscribers plain = new RecordingSubscribers("a");
        CaptureLifecycle capture = database.capture(plain).getBean(CaptureLifecycle.class);
        capture.stop();
        database.execute("drop publication " + database.name());
        capture.start();

        assertThat(plain.capture().gap()).contains("has been dropped");
    }

    @Test
    void publicationDroppedUnderARunningStreamIsAGap() throws Exception {
        database.capture(subscribers);
        subscribers.nextStart();

        database.execute("drop publication " + database.name(), "insert into a values (1)");

        assertThat(subscribers.nextStart().gap()).contains("publication " + database.name() + " has been dropped");
        database.execute("insert into a values (2)");
        assertThat(subscribers.storeNext()).containsExactly("INSERTED [2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            drop table b; create table b (id text primary key)                  | has been replaced
            alter table b rename to c; create table b (id int primary key)      | has been replaced
            alter publication NAME drop table b                                 | taken out of the publication
            """)
    void tableThatIsReplacedHasAGapAndOthersLoseNothing(String fault, String cause, CapturedOutput log)
            throws Exception {
        database.capture(subscribers);
        Capture first = subscribers.nextStart();
        String kept = first.tableIdentity(subscribers.catalog().table("a"));
        String identity = first.tableIdentity(subscribers.catalog().table("b"));

        database.execute(fault.replace("NAME", database.name()), "insert into a values (1)");

        Capture again = subscribers.nextStart();
        assertThat(again.gap()).isNull();
        assertThat(log.getAll().lines()).anyMatch(line -> line.contains("ERROR") && line.contains(cause));
        assertThat(again.tableIdentity(subscribers.catalog().table("a"))).isEqualTo(kept);
        assertThat(again.tableIdentity(subscribers.catalog().table("b"))).isNotEqualTo(identity);
        database.execute("insert into b values ('2')");
        assertThat(subscribers.storeNext()).containsExactly("INSERTED [1]");
        assertThat(subscribers.next().summary()).containsExactly("INSERT public.b");
    }

    @Test
    void restartIsRetriedKeepsTheJvmAliveAndEndsWithTheContext(CapturedOutput log) throws Exception {
        ConfigurableApplicationContext application = database.capture(subscribers);
        CaptureLifecycle capture = application.getBean(CaptureLifecycle.class);
        Capture first = subscribers.nextStart();

        allowConnections(false);
        first.restart("asked for");
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(log).contains("keeps trying"));
        assertThat(capture.state()).isEqualTo(CaptureState.RECONNECTING);
        assertThat(restartThreads()).singleElement().returns(false, Thread::isDaemon);
        allowConnections(true);
        Capture second = subscribers.nextStart();
        await().atMost(PATIENCE).until(() -> isCapturing(capture));
        assertThat(second.gap()).isNull();

        first.restart("by a start that is over");
        assertThat(isCapturing(capture)).isTrue();

        second.restart("asked for");
        application.close();
        await().atMost(PATIENCE).until(() -> restartThreads().isEmpty());
        assertThat(capture.state()).isEqualTo(CaptureState.STOPPED);
        assertThat(subscribers.isRunning()).isFalse();
        assertThat(database.slot("active")).containsExactly("f");
    }

    @Test
    void closeDoesNotWaitForARestartThatIsHeldUp() throws Exception {
        ConfigurableApplicationContext application = database.capture(subscribers, "rowcast.source.setup-timeout=1h");
        try (Connection rival = database.connect()) {
            TestDatabase.run(rival, "select pg_advisory_lock(x'726f7763617374'::bigint)");
            subscribers.nextStart().restart("asked for");
            await().atMost(PATIENCE)
                    .until(() -> !database.query("select 1 from pg_stat_activity where datname = current_database()"
                                    + " and query like 'select 1 where pg_try_advisory_lock%'")
                            .isEmpty());

            CompletableFuture.runAsync(application::close).get(1, TimeUnit.MINUTES);
        }
        assertThat(subscribers.isRunning()).isFalse();
        assertThat(subscribers.hasStartedAgain()).isFalse();
    }

    private void allowConnections(boolean allowed) {
        ThrowawayPostgres.shared()
                .execute("postgres", "alter database " + database.name() + " allow_connections " + allowed);
    }

    private static boolean isCapturing(CaptureLifecycle capture) {
        return capture.state() == CaptureState.CAPTURING;
    }

    private static List<Thread> restartThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("rowcast-restart"))
                .toList();
    }
}
