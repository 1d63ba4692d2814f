package io.rowcast.spring.internal.source.slot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.Change;
import io.rowcast.engine.Catalog;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.setup.postgres.SynchronousStandbys;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

@ExtendWith(OutputCaptureExtension.class)
class VisibilityTest {

    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String OWN_CONNECTIONS =
            " from pg_stat_activity where datname = current_database() and application_name = 'rowcast'";

    /** A fence is the only thing that capture ends with a rollback. */
    private static final String FENCING = "query ~* 'pg_current_snapshot|rollback'";

    /** Only a transaction that asks for it waits for the standby. */
    @AutoClose
    private static final ThrowawayPostgres SERVER = ThrowawayPostgres.start(Map.of("synchronous_commit", "local"));

    @AutoClose
    private final TestDatabase database = new TestDatabase(SERVER);

    private final RecordingSubscribers subscribers = new RecordingSubscribers("invoice");

    @BeforeEach
    void createTable() {
        database.execute("create table invoice (id int primary key)");
    }

    @AfterEach
    void releaseWaitingCommits() {
        standbys("");
    }

    @Test
    void listenerFindsTheRowThoughItsCommitWaitedForAStandby(CapturedOutput log) throws Exception {
        standbys("absent");
        Loader loader = database.listen(Loader.class).getBean(Loader.class);
        CompletableFuture<?> commit = insertAndWaitForStandby(1);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(log)
                        .contains("other connections do not see it yet", "synchronous_standby_names is 'absent'"));
        database.execute("insert into invoice values (2)");
        assertThat(loader.loaded).isEmpty();

        standbys("");

        commit.get(1, TimeUnit.MINUTES);
        assertThat(loader.loaded.poll(1, TimeUnit.MINUTES)).containsExactly(1);
        assertThat(loader.loaded.poll(1, TimeUnit.MINUTES)).containsExactly(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "pgoutput"})
    void stopGivesUpTheWaitAndTheNextStartDeliversTheTransaction(String type, CapturedOutput log) throws Exception {
        database.useSource(type);
        standbys("absent");
        ConfigurableApplicationContext application = database.capture(subscribers, "rowcast.shutdown-timeout=1m");
        insertAndWaitForStandby(1);
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(log).contains("held back"));
        subscribers.capture().nudge();

        application.stop();

        assertThat(log).doesNotContain("did not stop in time");
        assertThat(subscribers.hasNext()).isFalse();
        standbys("");
        RecordingSubscribers next = new RecordingSubscribers("invoice");
        database.capture(next);
        assertThat(next.next().summary()).containsExactly("INSERT public.invoice");
    }

    @ParameterizedTest
    @ValueSource(strings = {FENCING, "true"})
    void waitSurvivesLostConnections(String lost, CapturedOutput log) throws Exception {
        standbys("absent");
        database.capture(subscribers);
        insertAndWaitForStandby(1);
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(log).contains("held back"));

        await().atMost(PATIENCE)
                .until(() -> !database.query(
                                "select pg_terminate_backend(pid, 60000)" + OWN_CONNECTIONS + " and " + lost)
                        .isEmpty());
        await().atMost(PATIENCE).until(() -> !fenceQueries().isEmpty());
        assertThat(subscribers.hasNext()).isFalse();
        standbys("");
        database.execute("delete from invoice where id = " + awaitRow());

        assertThat(subscribers.next().summary()).containsExactly("INSERT public.invoice");
        assertThat(subscribers.next().summary()).containsExactly("DELETE public.invoice");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "pgoutput"})
    void commitThatWaitsForRowcastItselfIsDelivered(String type, CapturedOutput log) throws Exception {
        database.useSource(type);
        database.capture(subscribers);
        standbys("*");
        CompletableFuture<?> commit = insertAndWaitForStandby(1);

        subscribers.next().release().run();

        commit.get(1, TimeUnit.MINUTES);
        assertThat(log).contains("may take Rowcast for a synchronous standby", "List the real standbys by name");
    }

    @Test
    void oneQueryServesABacklog() throws Exception {
        ConfigurableApplicationContext application = database.capture(subscribers);
        application.stop();
        try (Connection connection = database.connect()) {
            for (int id = 0; id < 200; id++) {
                TestDatabase.run(connection, "insert into invoice values (" + id + ")");
            }
        }
        Semaphore proceed = new Semaphore(0);
        RecordingSubscribers stepping = new RecordingSubscribers("invoice") {
            @Override
            protected void received(Committed transaction) throws InterruptedException {
                super.received(transaction);
                proceed.acquire();
            }
        };
        database.capture(stepping);
        stepping.next();
        List<String> first = fenceQueries();
        proceed.release(199);
        for (int id = 1; id < 200; id++) {
            stepping.next();
        }

        assertThat(fenceQueries()).hasSize(1).isEqualTo(first);
        proceed.release();
    }

    @Test
    void fenceSaysNothingOfALaterTransactionWhoseIdHasComeRoundAgain() throws Exception {
        RunConnections connections = new RunConnections(new DirectConnections(database.url(), Properties::new));
        try (Connection connection = database.connect()) {
            Visibility visibility = new Visibility(Catalog.read(connection), connections, () -> true);
            long id =
                    Long.parseLong(database.query("select pg_current_xact_id()").get(0));
            assertThat(visibility.await(Positions.parse("0/1"), id)).isTrue();
            List<String> first = fenceQueries();
            assertThat(visibility.await(Positions.parse("0/1"), id)).isTrue();
            assertThat(fenceQueries()).hasSize(1).isEqualTo(first);

            assertThat(visibility.await(Positions.parse("FFFF/0"), id)).isTrue();

            assertThat(fenceQueries()).hasSize(1).isNotEqualTo(first);
        } finally {
            connections.abort();
        }
    }

    @Test
    void checkThatFailsIsTriedAgain(CapturedOutput log) throws Exception {
        database.capture(subscribers);
        database.execute(
                "alter function pg_catalog.pg_current_snapshot rename to away", "insert into invoice values (1)");
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(log).contains("Could not check that a commit is visible"));
        assertThat(subscribers.hasNext()).isFalse();

        database.execute("alter function pg_catalog.away rename to pg_current_snapshot");

        assertThat(subscribers.next().summary()).containsExactly("INSERT public.invoice");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *                        | true
            ANY 2 (east,"RowCast")   | true
            FIRST 1 (east, *)        | true
            1("*")                   | true
            rowcast_east, not_rowcast| false
            "a, rowcast", "b""*"     | false
            ''                       | false
            """)
    void standbyNamesAreReadAsPostgresDoes(String names, boolean includeRowcast) {
        assertThat(new SynchronousStandbys(names).includeRowcast()).isEqualTo(includeRowcast);
    }

    /** When the last query began, on each connection that asks for snapshots. */
    private List<String> fenceQueries() {
        return database.query("select query_start" + OWN_CONNECTIONS + " and " + FENCING);
    }

    private String awaitRow() {
        return await().atMost(PATIENCE)
                .until(() -> database.query("select id from invoice"), ids -> !ids.isEmpty())
                .get(0);
    }

    private CompletableFuture<?> insertAndWaitForStandby(int id) {
        CompletableFuture<?> commit = CompletableFuture.runAsync(
                () -> database.execute("set synchronous_commit = on; insert into invoice values (" + id + ")"),
                task -> new Thread(task).start());
        await().atMost(PATIENCE)
                .until(() -> !database.query("select pid from pg_stat_activity where wait_event = 'SyncRep'")
                        .isEmpty());
        return commit;
    }

    private void standbys(String names) {
        database.execute("alter system set synchronous_standby_names = '" + names + "'", "select pg_reload_conf()");
        await().atMost(PATIENCE)
                .until(() -> database.query("show synchronous_standby_names").contains(names));
        // Commits heed the setting once the checkpointer has read it, which it does before it takes a request.
        database.execute("checkpoint");
    }

    static class Loader {

        final BlockingQueue<List<Integer>> loaded = new LinkedBlockingQueue<>();

        private final JdbcTemplate jdbc;

        Loader(DataSource dataSource) {
            this.jdbc = new JdbcTemplate(dataSource);
        }

        @Subscribe(sql = "select id from invoice", on = Change.Kind.INSERTED)
        void load(Change<Integer> change) {
            loaded.add(jdbc.queryForList("select id from invoice where id = ?", Integer.class, change.row()));
        }
    }
}
