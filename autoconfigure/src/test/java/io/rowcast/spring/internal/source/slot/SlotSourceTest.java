package io.rowcast.spring.internal.source.slot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.RecordingSubscribers.Committed;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.io.StringReader;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.ConfigurableApplicationContext;

@ForEachReader
class SlotSourceTest extends OneTableCapture {

    @Test
    void interleavedTransactionsArriveWholeInCommitOrder() throws Exception {
        ConfigurableApplicationContext application = database.capture(subscribers);
        try (Connection early = database.begin("insert into a values (1)");
                Connection undone = database.begin("insert into a values (9)");
                Connection late = database.begin("insert into a values (2)")) {
            TestDatabase.run(early, "savepoint s; insert into a values (8); rollback to s; insert into a values (3)");
            TestDatabase.run(late, "insert into a values (4)");
            undone.rollback();
            late.commit();
            early.commit();
        }

        Committed first = subscribers.next();
        Committed second = subscribers.next();
        assertThat(ids(first)).containsExactly("INSERTED [2]", "INSERTED [4]");
        assertThat(ids(second)).containsExactly("INSERTED [1]", "INSERTED [3]");
        assertThat(database.query("select '%s'::pg_lsn < '%s'".formatted(first.position(), second.position())))
                .containsExactly("t");
        assertThat(application
                        .getBean(HikariDataSource.class)
                        .getHikariPoolMXBean()
                        .getActiveConnections())
                .isZero();
    }

    @Test
    void restartRedeliversExactlyTheUnreleasedTransactions() throws Exception {
        ConfigurableApplicationContext application = database.capture(subscribers);
        database.execute(
                "insert into a values (1), (2)", "update a set id = 3 where id = 1; delete from a", "truncate a");
        Committed inserts = subscribers.next();
        Committed changes = subscribers.next();
        Committed truncation = subscribers.next();
        inserts.release().run();
        application.stop();

        assertThat(database.slot("active || ' ' || confirmed_flush_lsn"))
                .containsExactly("false " + inserts.position());
        database.execute("insert into a values (5)");
        application.start();
        Committed again = subscribers.next();
        assertThat(again.position()).isEqualTo(changes.position());
        assertThat(again.summary()).containsExactly("UPDATE public.a", "DELETE public.a", "DELETE public.a");
        assertThat(subscribers.next().position()).isEqualTo(truncation.position());
        assertThat(truncation.summary()).containsExactly("TRUNCATE public.a");
        Committed whileStopped = subscribers.next();
        assertThat(whileStopped.summary()).containsExactly("INSERT public.a");

        new Thread(whileStopped.release()).start();
        await().atMost(PATIENCE)
                .until(() -> database.slot("confirmed_flush_lsn").contains(whileStopped.position()));
    }

    /** The second commit starts in the log exactly where the first ends, which is where capture resumes. */
    @Test
    void commitRightAfterTheReleasedOneIsNotTakenForIt() throws Exception {
        ConfigurableApplicationContext application = database.capture(subscribers);
        try (Connection early = database.begin("insert into a values (1)");
                Connection late = database.begin("insert into a values (2)")) {
            late.commit();
            early.commit();
        }
        Committed released = subscribers.next();
        Committed pending = subscribers.next();
        released.release().run();
        application.stop();

        database.execute("insert into a values (3)");
        application.start();

        Committed again = subscribers.next();
        assertThat(ids(again)).containsExactly("INSERTED [1]");
        assertThat(again.position()).isEqualTo(pending.position());
        assertThat(ids(subscribers.next())).containsExactly("INSERTED [3]");
    }

    @Test
    void connectionLostInsideATransactionRepeatsOnlyThatOne() throws Exception {
        int rows = 30_000;
        AtomicInteger seen = new AtomicInteger();
        RecordingSubscribers cutting = new RecordingSubscribers("a") {
            @Override
            public void change(RowChange change) throws InterruptedException {
                super.change(change);
                if (seen.incrementAndGet() == 100) {
                    database.slot("pg_terminate_backend(active_pid)");
                }
            }
        };
        // The transaction must not fit in the sockets' buffers, or it could arrive whole despite the cut.
        database.execute("alter table a add padding text default repeat('x', 1500)");
        database.capture(cutting);
        database.execute("insert into a values (0)");
        // COPY gives many rows the same position in the log.
        String lines = IntStream.rangeClosed(1, rows).mapToObj(id -> id + "\n").collect(Collectors.joining());
        try (Connection connection = database.connect()) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy a (id) from stdin", new StringReader(lines));
        }
        database.execute("delete from a where id = 0");

        assertThat(cutting.next().changes()).hasSize(1);
        assertThat(cutting.next().changes()).hasSize(rows);
        assertThat(cutting.next().summary()).containsExactly("DELETE public.a");
        assertThat(seen).as("changes, with those before the cut").hasValueGreaterThan(rows + 2);
    }

    @Test
    void transactionsOnOtherPublishedTablesNeverReachTheSink() throws Exception {
        database.execute(
                "create table rowcast_shard (id int primary key); create table other (id int)",
                "create publication " + database.name() + " for all tables");
        AtomicInteger empty = new AtomicInteger();
        RecordingSubscribers counting = new RecordingSubscribers("a") {
            @Override
            protected void emptyTransaction(Runnable release) {
                empty.incrementAndGet();
            }
        };
        database.capture(counting);
        long start = System.nanoTime();

        for (int id = 0; id < 50; id++) {
            database.execute("insert into rowcast_shard values (" + id + "); insert into other values (1)");
        }
        counting.capture().nudge();
        database.execute("delete from rowcast_shard; insert into a values (1)");

        assertThat(counting.next().summary()).containsExactly("INSERT public.a");
        int heartbeats = 1 + (int) Duration.ofNanos(System.nanoTime() - start).toSeconds() / 5;
        assertThat(empty).hasValueBetween(1, 1 + heartbeats);
    }

    @Test
    void cascadeIsPartOfItsTransaction() throws Exception {
        database.execute(
                "create table album (id int primary key); alter table a add album int references album on delete cascade",
                "insert into album values (1); insert into a values (1, 1, 1), (2, 2, 1)");
        database.capture(subscribers);
        database.execute("delete from album");

        assertThat(ids(subscribers.next())).containsExactly("DELETED [1]", "DELETED [2]");
    }

    @Test
    void partitionsArriveAsTheirRootWhenTheyComeAndGo() throws Exception {
        database.execute(
                "create table p (id int primary key, n int) partition by list (id)",
                "create table spare (n int, id int primary key); create table \"odd, 'name'.*\\\" (id int)");
        RecordingSubscribers root = new RecordingSubscribers("p");
        database.capture(root);
        database.execute(
                "insert into spare values (0, 9); delete from spare; insert into \"odd, 'name'.*\\\" values (1)",
                "create table p1 partition of p for values in (1); insert into p values (1, 5)");
        assertThat(take(root, "select * from p")).containsExactly("INSERTED [1, 5]");
        database.execute("alter table p attach partition spare for values in (2); insert into p values (2, 6)");
        assertThat(take(root, "select * from p")).containsExactly("INSERTED [2, 6]");
        database.execute("delete from p1; drop table p1");
        assertThat(take(root, "select id from p")).containsExactly("DELETED [1]");
        database.execute("truncate p");
        assertThat(root.next().summary()).containsExactly("TRUNCATE public.p");
    }

    @Test
    void columnsAreFoundByNameWhenOthersComeAndGo() throws Exception {
        database.execute("alter table a add spare text, add note text");
        ConfigurableApplicationContext application = database.capture(subscribers);
        database.execute("alter table a add extra int default 7", "insert into a values (1, 2, 'spare', 'note', 3)");
        assertThat(subscribers.next().results(subscribers.catalog(), "select * from a"))
                .containsExactly("INSERTED [1, 2, spare, note, 3]");

        application.stop();
        database.execute("alter table a drop spare, add later int default 9");
        application.start();
        Committed backlog = subscribers.next();
        assertThat(backlog.results(subscribers.catalog(), "select id, note, extra from a"))
                .containsExactly("INSERTED [1, note, 3]");
        assertThat(backlog.results(subscribers.catalog(), "select id from a where later is null"))
                .containsExactly("UNANSWERED later");
    }

    @Test
    void renamedTableIsCapturedAgainOnceAStartFindsIt(CapturedOutput log) throws Exception {
        ConfigurableApplicationContext application = database.capture(subscribers);
        database.execute("alter table a rename to b", "insert into b values (1, 2)");

        await().atMost(PATIENCE).untilAsserted(() -> assertThat(log).contains("renamed to public.b", "keeps trying"));
        application.close();
        RecordingSubscribers restarted = new RecordingSubscribers("b");
        database.capture(restarted);
        assertThat(restarted.next().summary()).containsExactly("INSERT public.b");
    }

    /** It is released, so that the restart after a schema change does not send it again. */
    private static List<String> take(RecordingSubscribers from, String sql) throws InterruptedException {
        Committed next = from.next();
        next.release().run();
        return next.results(from.catalog(), sql);
    }

    private List<String> ids(Committed transaction) {
        return transaction.results(subscribers.catalog(), "select id from a");
    }
}
