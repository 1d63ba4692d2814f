package io.rowcast.spring.internal.source.slot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.RecordingSubscribers.Committed;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;

/** wal2json is read through the same connection and thread as pgoutput. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"auto", "pgoutput"})
class SlotConnectionTest extends OneTableCapture {

    @Test
    void connectionLostWhileListenersHoldUpACommitDoesNotRepeatIt() throws Exception {
        CountDownLatch proceed = new CountDownLatch(1);
        RecordingSubscribers slow = holdingCommitsUntil(proceed);
        database.capture(slow);
        database.execute("insert into a values (1)");
        Committed held = slow.next();
        database.slot("pg_terminate_backend(active_pid)");
        await().atMost(PATIENCE).until(() -> database.slot("active").contains("f"));
        // Passing a release on is what shows the source that the connection has gone.
        held.release().run();
        await().atMost(PATIENCE)
                .until(() -> database.query("select pid from pg_stat_activity where application_name = 'rowcast'"
                                + " and datname = current_database()"
                                // All but the lease's.
                                + " except select pid from pg_locks where locktype = 'advisory'")
                        .isEmpty());
        proceed.countDown();
        database.execute("delete from a");

        assertThat(slow.next().summary()).containsExactly("DELETE public.a");
    }

    @Test
    void serverCanRestartWhileListenersHoldUpACommit() throws Exception {
        TestDatabase.installedProgram("postgres");
        CountDownLatch proceed = new CountDownLatch(1);
        RecordingSubscribers slow = holdingCommitsUntil(proceed);
        try (ThrowawayPostgres server = ThrowawayPostgres.start(Map.of());
                TestDatabase restarting = new TestDatabase(server)) {
            restarting.useSource(type);
            restarting.execute("create table a (id int primary key)");
            restarting.capture(slow);
            // The stream is not read meanwhile, so it does not show the shutdown.
            restarting.execute("insert into a values (0)", "insert into a select generate_series(1, 5000)");
            slow.next();

            server.restart();
            restarting.execute("delete from a where id = 0");
            proceed.countDown();

            assertThat(slow.next().changes()).hasSize(5000);
            assertThat(slow.next().summary()).containsExactly("DELETE public.a");
            server.restart();
            restarting.execute("truncate a");
            assertThat(slow.next().summary()).containsExactly("TRUNCATE public.a");
        }
    }

    @Test
    void captureResumesAfterTheDatabaseHasRefusedConnections(CapturedOutput log) throws Exception {
        database.capture(subscribers);
        outage(log);
        database.execute("insert into a values (2)");

        assertThat(subscribers.next().results(subscribers.catalog(), "select id from a"))
                .containsExactly("INSERTED [2]");
    }

    @Test
    void slotFollowsABusyServerWhileWatchedTablesAreQuiet() {
        database.capture(new RecordingSubscribers("a") {
            @Override
            protected void emptyTransaction(Runnable release) {
                release.run();
            }
        });
        try (TestDatabase neighbour = new TestDatabase()) {
            neighbour.execute("create table noise as select repeat('x', 1000) from generate_series(1, 3000)");
        }
        String end = database.query("select pg_current_wal_lsn()").get(0);

        await().atMost(PATIENCE)
                .until(() ->
                        database.slot("confirmed_flush_lsn >= '" + end + "'").contains("t"));
    }

    @Test
    void keepAlivesDoNotMoveTheSlotPastWhatIsReleased() throws Exception {
        database.execute("create table noise (n int)");
        database.capture(subscribers);
        database.execute("insert into a values (1)");
        Committed released = subscribers.next();
        released.release().run();
        database.execute("insert into noise values (1)");

        // A standby's reply has the position that it has received, beside the one that it confirms.
        String end = database.query("select pg_current_wal_lsn()").get(0);
        await().atMost(PATIENCE)
                .until(() -> database.slot("(select write_lsn >= '" + end + "' and flush_lsn >= '" + released.position()
                                + "' from pg_stat_replication where pid = active_pid)")
                        .contains("t"));
        assertThat(database.slot("confirmed_flush_lsn")).containsExactly(released.position());
    }

    private static RecordingSubscribers holdingCommitsUntil(CountDownLatch proceed) {
        return new RecordingSubscribers("a") {
            @Override
            protected void received(Committed transaction) throws InterruptedException {
                super.received(transaction);
                assertThat(proceed.await(2, TimeUnit.MINUTES)).isTrue();
            }
        };
    }

    /** Shuts everybody out of the database until capture has failed to reconnect. */
    private void outage(CapturedOutput log) {
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        String allow = "alter database " + database.name() + " allow_connections ";
        server.execute("postgres", allow + false);
        server.execute(
                "postgres",
                "select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = '" + database.name()
                        + "'");
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(log).contains("not currently accepting connections"));

        server.execute("postgres", allow + true);
    }
}
