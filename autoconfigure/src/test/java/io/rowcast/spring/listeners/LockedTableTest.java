package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a migration's exclusive lock does to reads. */
class LockedTableTest {

    private static final LiveQuery<Row> LOCKED =
            LiveQuery.sql("select id from locked").withSnapshot();

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void otherTablesAreReadMeanwhile() throws SQLException {
        Rowcast rowcast = start("rowcast.reads.timeout=10m");
        Mirror<Row> waiting = new Mirror<>();
        Mirror<Row> count = new Mirror<>();
        try (Connection migration = database.begin("lock table locked; insert into locked values (1)")) {
            rowcast.subscribe(LOCKED, waiting);
            rowcast.subscribe(LiveQuery.sql("select bit_or(id) from free").withSnapshot(), count);
            database.execute("insert into free values (1)");

            eventually(() -> assertThat(count.texts()).containsExactly("1"));
            assertRefused(
                    () -> rowcast.subscribe(LiveQuery.sql("select bit_or(id) from locked"), count),
                    "READ_TIMEOUT",
                    "exclusive lock");
            migration.commit();
        }
        rowcast.sync(PATIENCE);
        assertThat(waiting.history()).containsExactly("RESET", "INSERTED 1");
    }

    @Test
    void lockThatOutlastsTheTimeoutIsReported() throws SQLException {
        Rowcast rowcast = start("rowcast.reads.timeout=3s");
        Subscription subscription;
        try (Connection migration = database.begin("lock table locked")) {
            subscription = rowcast.subscribe(LOCKED, new Mirror<>());

            eventually(() -> assertThat(subscription.failure()).isNotNull());
            assertThat(subscription.failure().code()).isEqualTo("READ_TIMEOUT");
            assertThat(subscription.failure().message()).contains("locked");
            migration.rollback();
        }
        eventually(() -> assertThat(subscription.failure()).isNull());
    }

    /** The function takes its lock only when it runs, so the inspection passes and the first read waits. */
    @Test
    void commitIsNotTakenForPartOfAFirstReadThatIsMadeAgain() throws Exception {
        Rowcast rowcast = start();
        database.execute(
                "insert into free values (0)",
                "create function gate() returns int language plpgsql as 'begin return (select count(*) from locked); end'");
        Mirror<Row> mirror = new Mirror<>();
        CompletableFuture<Void> written;
        try (Connection migration = database.begin("truncate locked")) {
            written = CompletableFuture.runAsync(() -> {
                rowcast.subscribe(LiveQuery.sql("select id from free where gate() = 0"), mirror);
                database.execute("insert into free values (1)");
            });
            eventually(() -> assertThat(database.query("select pid from pg_stat_activity where wait_event_type = 'Lock'"
                            + " and datname = current_database()"))
                    .isNotEmpty());
            migration.commit();
        }
        written.get(2, TimeUnit.MINUTES);
        rowcast.sync(PATIENCE);

        assertThat(mirror.history()).containsExactly("INSERTED 1");
    }

    private Rowcast start(String... properties) {
        database.execute("create table locked (id int primary key); create table free (id int primary key)");
        return database.start(
                        Applications.withoutJpa()
                                .properties("rowcast.source.tables=locked,free", "rowcast.reads.connections=1"),
                        properties)
                .getBean(Rowcast.class);
    }
}
