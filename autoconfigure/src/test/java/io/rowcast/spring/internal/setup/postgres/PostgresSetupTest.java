package io.rowcast.spring.internal.setup.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.Capture;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.diagnostics.FailureAnalysis;

class PostgresSetupTest {

    private static final Executor OWN_THREAD = task -> new Thread(task).start();

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private final RecordingSubscribers subscribers = new RecordingSubscribers("client");

    @BeforeEach
    void createTables() {
        database.execute("create table client (id int primary key); create table scratch (note text)");
    }

    @Test
    void onlyWatchedTablesAreTouchedAndThePublicationOnlyGrows() throws Exception {
        database.capture(subscribers).close();
        database.execute("insert into scratch values ('a'); update scratch set note = 'b'; delete from scratch");
        assertThat(published()).containsExactly("client");
        assertThat(withFullIdentity()).containsExactly("client");

        RecordingSubscribers others = new RecordingSubscribers();
        database.capture(others, "rowcast.source.tables=scratch");
        database.execute(
                "insert into client values (1)",
                "insert into scratch values ('a'); update scratch set note = 'b'; delete from scratch");
        assertThat(published()).containsExactly("client", "scratch");
        assertThat(others.next().summary())
                .containsExactly("INSERT public.scratch", "UPDATE public.scratch", "DELETE public.scratch");
    }

    @Test
    void partitionsArePublishedUnderTheirRoot() throws Exception {
        database.execute("""
                create table trip (id int, yr int, state text, primary key (id, yr)) partition by list (yr);
                create table trip_24 partition of trip for values in (24) partition by hash (id);
                create table trip_24_all partition of trip_24 for values with (modulus 1, remainder 0);
                create table trip_25 (state text, yr int not null, id int not null);
                alter table trip attach partition trip_25 for values in (25);
                insert into trip values (1, 24, 'open')""");
        RecordingSubscribers trips = new RecordingSubscribers("trip");
        database.capture(trips);
        database.execute("update trip set yr = 25", "update trip set state = 'shut'");

        String open = "select * from trip where state = 'open'";
        assertThat(trips.next().results(trips.catalog(), open))
                .containsExactly("DELETED [1, 24, open]", "INSERTED [1, 25, open]");
        assertThat(trips.next().results(trips.catalog(), open)).containsExactly("DELETED [1, 25, open]");
        assertThat(withFullIdentity()).containsExactly("trip", "trip_24", "trip_24_all", "trip_25");
    }

    @Test
    void oddNamesAreCaptured() throws Exception {
        List<String> names = List.of("Client", "order", "a.b", "a, b*(", " é\\? ", "it's", "say \"hi\"!", "a$b%[c]`");
        names.forEach(name -> database.execute("create table " + SqlSession.quote(name) + " (\"A \"\"b\"\".c\" int)"));
        database.execute("create schema \"My.Shop\"; create table \"My.Shop\".t (id int)");
        RecordingSubscribers odd = new RecordingSubscribers(names.toArray(String[]::new));
        database.capture(odd, "rowcast.source.tables=\"My.Shop\".t");

        for (String table : Stream.concat(names.stream().map(SqlSession::quote), Stream.of("\"My.Shop\".t"))
                .toList()) {
            database.execute("insert into " + table + " values (7)");
            assertThat(odd.next().results(odd.catalog(), "select * from " + table))
                    .as(table)
                    .containsExactly("INSERTED [7]");
        }
    }

    @Test
    void storedGeneratedColumnDoesNotMakeWritesFail() throws Exception {
        database.execute("alter table client add twice int generated always as (id * 2) stored, add note text");
        database.capture(subscribers);
        database.execute("insert into client (id, note) values (1, 'a')", "update client set note = 'b'");

        subscribers.next();
        assertThat(subscribers.next().results(subscribers.catalog(), "select id, note from client"))
                .containsExactly("UPDATED [1, a] to [1, b]");
    }

    @Test
    void virtualGeneratedColumnIsRefused() {
        assumeTrue(database.majorVersion() >= 18, "virtual columns came with PostgreSQL 18");
        database.execute("alter table client add twice int generated always as (id * 2) virtual");

        assertThat(database.failureOf(subscribers).getDescription()).contains("virtual generated column twice");
        assertThat(withFullIdentity()).isEmpty();
    }

    @Test
    void writersGoOnWhileSetUpWaitsForAnOpenTransaction() throws Exception {
        CompletableFuture<?> start;
        try (Connection open = database.begin("insert into client values (1)")) {
            start = CompletableFuture.runAsync(() -> database.capture(subscribers), OWN_THREAD);
            awaitSetUpBlocked();
            database.execute("set statement_timeout = '20s'; insert into client values (2)");
            assertThat(start).isNotDone();
            open.commit();
        }
        start.join();
        database.execute("delete from client where id = 1");

        assertThat(subscribers.next().summary()).containsExactly("DELETE public.client");
    }

    @Test
    void tableJoinsAnOldPublicationOnlyAfterItsOpenWritersHaveEnded() throws Exception {
        database.capture(subscribers).close();
        database.execute("alter table scratch replica identity full");
        CompletableFuture<?> start;
        try (Connection open = database.begin("insert into scratch values ('unpublished')")) {
            start = CompletableFuture.runAsync(() -> database.capture(new RecordingSubscribers("scratch")), OWN_THREAD);
            awaitSetUpBlocked();
            assertThat(published()).containsExactly("client");
            open.commit();
        }
        start.join();

        assertThat(published()).containsExactly("client", "scratch");
    }

    @ParameterizedTest
    @CsvSource({"false, default", "false, full", "true, default", "true, full"})
    void rowWrittenBeforeItsTableWasPublishedIsVisibleByTheStartAndNotStreamed(boolean oldSlot, String identity)
            throws Exception {
        if (oldSlot) {
            database.capture(subscribers).close();
        }
        database.execute("create table shelf (id int primary key); alter table shelf replica identity " + identity);
        Shelves shelves = new Shelves();
        CompletableFuture<?> start;
        try (Connection open = database.begin("insert into shelf values (3)")) {
            start = CompletableFuture.runAsync(() -> database.capture(shelves), OWN_THREAD);
            awaitSetUpBlocked();
            open.commit();
        }
        start.join();

        shelves.assertRowEntersOnce();
    }

    @ParameterizedTest
    @CsvSource({"14, table shelf", "15, tables in schema public"})
    void startWaitsForAWriterThatTheDbasPublishingDidNotWaitFor(int version, String added) throws Exception {
        assumeTrue(database.majorVersion() >= version, "needs PostgreSQL " + version);
        database.capture(subscribers).close();
        database.execute("create table shelf (id int primary key); alter table shelf replica identity full");
        Shelves shelves = new Shelves();
        CompletableFuture<?> start;
        try (Connection open = database.begin("insert into shelf values (3)")) {
            database.execute("alter publication " + database.name() + " add " + added);
            assertThat(database.failureOf(shelves, "rowcast.source.setup=verify", "rowcast.source.setup-timeout=1ms")
                            .getDescription())
                    .contains("public.shelf has only just been published");
            start = CompletableFuture.runAsync(
                    () -> database.capture(shelves, "rowcast.source.setup=verify"), OWN_THREAD);
            awaitSetUp("query like '%string_to_array%'");
            open.commit();
        }
        start.join();

        shelves.assertRowEntersOnce();
    }

    @Test
    void restartDoesNotWaitForAWriterOfATablePublishedLongAgo() throws Exception {
        database.capture(subscribers).close();
        try (Connection open = database.begin("insert into client values (1)")) {
            database.capture(subscribers);
            open.commit();
        }

        assertThat(subscribers.next().summary()).containsExactly("INSERT public.client");
    }

    @Test
    void ofTwoInstancesStartingAtOnceOneCaptures() throws Exception {
        RecordingSubscribers rival = new RecordingSubscribers("client");
        List<CompletableFuture<String>> starts = new ArrayList<>();
        try (Connection open = database.begin("select from client")) {
            starts.add(outcomeOf(() -> database.capture(subscribers)));
            awaitSetUpBlocked();
            starts.add(outcomeOf(() -> database.capture(rival)));
            awaitSetUp("query like 'select 1 where pg_try_advisory_lock%'");
            open.commit();
        }
        List<String> outcomes = starts.stream().map(CompletableFuture::join).toList();
        database.execute("insert into client values (1)");

        assertThat(outcomes).containsExactly("started", "started");
        assertThat(subscribers.next().summary()).containsExactly("INSERT public.client");
    }

    @Test
    void verifyChangesNothingAndPrintsSqlThatLetsAnOrdinaryRoleStart() throws Exception {
        String role = "App " + database.name();
        database.execute("create role " + SqlSession.quote(role) + " login");
        String[] properties = {
            "rowcast.source.setup=verify",
            "rowcast.source.tables=scratch",
            "spring.datasource.url=" + database.urlWithoutUser(),
            "spring.datasource.username=" + role
        };

        FailureAnalysis failure = database.failureOf(subscribers, properties);
        assertThat(failure.getDescription()).contains("rowcast.source.setup=verify");
        assertThat(published()).isEmpty();
        assertThat(withFullIdentity()).isEmpty();
        assertThat(database.slot("slot_name")).isEmpty();

        database.runRemedy(failure);
        database.capture(subscribers, properties);
        database.execute("insert into client values (1); insert into scratch values ('a'); delete from scratch");
        assertThat(subscribers.next().summary())
                .containsExactly("INSERT public.client", "INSERT public.scratch", "DELETE public.scratch");
    }

    private static CompletableFuture<String> outcomeOf(Runnable start) {
        return CompletableFuture.runAsync(start, OWN_THREAD)
                .handle((nothing, failure) -> failure == null
                        ? "started"
                        : TestDatabase.analyse(failure).getDescription());
    }

    private void awaitSetUpBlocked() {
        awaitSetUp("wait_event_type = 'Lock'");
    }

    private void awaitSetUp(String condition) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !database.query("select pid from pg_stat_activity where datname = current_database()"
                                + " and application_name = 'rowcast' and " + condition)
                        .isEmpty());
    }

    private List<String> published() {
        return database.query("select tablename from pg_publication_tables order by 1");
    }

    private List<String> withFullIdentity() {
        return database.query("select relname from pg_class where relreplident = 'f' order by 1");
    }

    /** Reads the table at the earliest moment at which a subscription could. */
    private final class Shelves extends RecordingSubscribers {

        private volatile List<String> snapshot;

        Shelves() {
            super("shelf");
        }

        @Override
        public void start(Capture capture) {
            snapshot = database.query("select id from shelf");
        }

        void assertRowEntersOnce() throws InterruptedException {
            database.execute("insert into shelf values (4)");
            assertThat(snapshot).containsExactly("3");
            assertThat(next().results(catalog(), "select id from shelf")).containsExactly("INSERTED [4]");
        }
    }
}
