package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When the store is written and the slot released, also while the store is down, taken over or put back. */
class CommitTest {

    private static final String COUNT = "select count(*) from note";
    private static final String REVISION = "select max(revision) from rowcast_store.rowcast_shard";

    @AutoClose
    private final TestDatabase store = new TestDatabase();

    @AutoClose
    private final Deployment app = new Deployment();

    @BeforeEach
    void createTable() {
        app.database.execute(
                "create table note (id int primary key, body text); alter table note replica identity full");
    }

    @AfterEach
    void stop() {
        app.stop();
    }

    @Test
    void idleApplicationWritesNothingEvenIfEveryTableIsPublished() {
        app.database.execute(
                "create publication " + app.database.name() + " for all tables with (publish_via_partition_root)");
        app.start(sql("high", "select id from note where id > 100"));
        String before = app.logPosition();

        app.database.execute("insert into note values (1)");
        eventually(() -> assertThat(app.slotHasPassed(before))
                .as("though no subscription had a change")
                .isTrue());

        AtomicReference<List<String>> revision = new AtomicReference<>();
        Awaitility.await()
                .during(Duration.ofSeconds(3))
                .atMost(Applications.PATIENCE)
                .until(() -> {
                    List<String> now = app.database.query(REVISION);
                    return now.equals(revision.getAndSet(now));
                });

        String beforeLast = app.logPosition();
        app.write("insert into note values (2)");
        app.stop();
        assertThat(app.database.query("select distinct source_position::pg_lsn > '" + beforeLast
                        + "' from rowcast_store.rowcast_shard"))
                .containsExactly("t");
    }

    @Test
    void storeOutageHoldsTheSlotButNotSessionBoundDeliveryUntilTheJournalIsFull() {
        app.start(
                "rowcast.store.url=" + store.url(),
                "rowcast.delivery.backlog-size=200KB",
                "rowcast.reads.start-timeout=3s",
                sql("bodies", "select id, body from note"),
                sql("count", COUNT),
                sql("own", "select id from note"),
                option("own", "scope", "instance"));
        app.write();
        allowConnectionsToStore(false);
        String before = app.logPosition();

        app.database.execute("insert into note values (1)", "insert into note values (2)");
        eventually(() -> assertThat(app.detail("store")).isEqualTo("UNAVAILABLE"));
        eventually(() -> assertThat(app.result("own")).containsExactly("1", "2"));
        assertThat(app.health().getStatus().getCode()).isEqualTo("UP");
        assertRefused(
                () -> app.rowcast().subscribe(LiveQuery.sql(COUNT).durable("late"), batch -> {}),
                "UNAVAILABLE",
                "the store");

        app.database.execute("insert into note values (3, repeat('x', 300000))");
        eventually(() -> assertThat(app.health().getStatus().getCode()).isEqualTo("DOWN"));
        app.database.execute("insert into note values (4)");
        assertRefused(() -> app.rowcast().sync(Duration.ofSeconds(1)), "TIMEOUT", "waits for the store");
        assertThat(app.result("own")).containsExactly("1", "2", "3");
        assertThat(app.result("bodies")).isEmpty();
        assertThat(app.slotHasPassed(before)).isFalse();

        allowConnectionsToStore(true);
        app.write();
        assertThat(app.result("bodies")).hasSize(4);
        assertThat(app.history("count"))
                .containsExactly("RESET", "INSERTED 0", "UPDATED 1", "UPDATED 2", "UPDATED 3", "UPDATED 4");
        assertThat(app.operator().find("late")).isEmpty();
        eventually(() -> assertThat(app.slotHasPassed(before)).isTrue());
    }

    @Test
    void storeThatIsPutBackRestartsCaptureWithAGap() {
        app.start("rowcast.store.url=" + store.url(), sql("count", COUNT));
        app.write("insert into note values (1)");
        app.application().stop();
        List<String> tables = store.query("select tablename from pg_tables where schemaname = 'rowcast_store'");
        tables.forEach(table -> store.execute("create table public." + table + " as table rowcast_store." + table));
        app.application().start();
        app.write("insert into note values (2)");

        store.execute(tables.stream()
                .filter(table -> !table.equals("rowcast_version"))
                .map(table -> "delete from rowcast_store." + table + "; insert into rowcast_store." + table
                        + " table public." + table)
                .collect(Collectors.joining("; ")));
        app.database.execute("insert into note values (3)");

        eventually(() -> assertThat(app.detail("gaps")).isEqualTo("[count]"));
        eventually(() -> assertThat(app.history("count")).endsWith("RESET", "INSERTED 3"));
        assertThat(app.status("count").failure().message()).contains("put back");
    }

    @Test
    void journalThatCannotBeKeptStopsCaptureAndTheNextStartLosesNothing(@TempDir Path folder) throws IOException {
        Path spill = Files.createDirectory(folder.resolve("spill"));
        String[] declared = {sql("bodies", "select id, body from note"), sql("count", COUNT)};
        app.set(declared);
        app.start("rowcast.delivery.spill-directory=" + spill);
        app.write();
        Files.delete(spill);

        app.database.execute("insert into note values (1, repeat('x', 5000000))");

        app.awaitFailures("bodies CAPTURE_STOPPED", "count CAPTURE_STOPPED");
        assertThat(app.inbox.failures.get(0).message()).contains("spill-directory");
        assertThat(app.detail("store")).isEqualTo("FAILED");
        app.start();
        app.write();
        assertThat(app.result("bodies")).hasSize(1);
        assertThat(app.history("count")).containsExactly("RESET", "INSERTED 0", "UPDATED 1");
    }

    private void allowConnectionsToStore(boolean allowed) {
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        server.execute("postgres", "alter database " + store.name() + " allow_connections " + allowed);
        server.execute(
                "postgres",
                "select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + store.name() + "'");
    }
}
