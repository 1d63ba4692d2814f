package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.source.Capture;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.replication.LogSequenceNumber;
import org.springframework.context.ConfigurableApplicationContext;

class NudgerTest {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final AtomicLong reached = new AtomicLong();

    private final RecordingSubscribers subscribers = new RecordingSubscribers() {
        @Override
        public void commit(String position, long transactionId, Runnable release) throws InterruptedException {
            super.commit(position, transactionId, release);
            reached.set(LogSequenceNumber.valueOf(position).asLong());
        }
    };

    private ConfigurableApplicationContext application;

    @BeforeEach
    void captureAListedTable() {
        database.execute(
                "create table a (id int primary key)",
                "alter database " + database.name() + " set synchronous_commit = off");
        application = database.capture(subscribers, "rowcast.source.tables=a");
    }

    @Test
    void nudgeFlushesAndFollowsAnEarlierCommit() throws Exception {
        Capture capture = subscribers.capture();
        String id = database.query("insert into a values (1) returning pg_current_xact_id()::xid")
                .get(0);
        long before = position("pg_current_wal_insert_lsn()");

        capture.nudge();

        assertThat(position("pg_current_wal_flush_lsn()")).isGreaterThan(before);
        await().atMost(PATIENCE).until(() -> reached.get() > before);
        assertThat(subscribers.next().id()).hasToString(id);
        assertThat(capture.tables()).map(Table::name).containsExactly("a");
        assertThat(capture.partialOldRows()).isEmpty();
    }

    @Test
    void manyThreadsShareOneConnectionWhichIsReplacedWhenLostAndClosedAtTheEnd() throws Exception {
        Capture capture = subscribers.capture();
        capture.nudge();
        List<String> first = nudgingProcesses();
        Callable<Long> nudge = () -> {
            long before = position("pg_current_wal_insert_lsn()");
            capture.nudge();
            return position("pg_current_wal_flush_lsn()") - before;
        };
        for (Future<Long> advance : threads.invokeAll(Collections.nCopies(20, nudge))) {
            assertThat(advance.get()).isPositive();
        }
        assertThat(nudgingProcesses()).hasSize(1).isEqualTo(first);

        database.query("select pg_terminate_backend(" + first.get(0) + ", 60000)");
        long before = position("pg_current_wal_insert_lsn()");
        capture.nudge();
        await().atMost(PATIENCE).until(() -> reached.get() > before);

        application.stop();
        assertThatThrownBy(capture::nudge).isInstanceOf(SQLException.class).hasMessage("Capture has been stopped");
        await().atMost(PATIENCE).until(() -> nudgingProcesses().isEmpty());
    }

    private long position(String function) {
        return LogSequenceNumber.valueOf(database.query("select " + function).get(0))
                .asLong();
    }

    /** The heartbeat's statement goes on after the message. */
    private List<String> nudgingProcesses() {
        return database.query("select pid from pg_stat_activity where datname = current_database()"
                + " and application_name = 'rowcast' and query like '%pg_logical_emit_message(%)'");
    }
}
