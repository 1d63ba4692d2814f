package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.DataFolder;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Durable listeners on a server that is busy, restarted or restored, or has lost their slot. */
@ExtendWith(OutputCaptureExtension.class)
class SourceFaultsTest {

    private static final String[] STOCK = {
        sql("whole", "select id from stock"), option("whole", "snapshot", true), sql("changes", "select id from stock")
    };

    private static final String NOISE = "create table noise as"
            + " select id, repeat('x', 1000) as pad from generate_series(1, 200000) id; truncate noise";

    private static ThrowawayPostgres server;

    @AutoClose
    private final Deployment app = new Deployment(server);

    @BeforeAll
    static void startServer() {
        TestDatabase.installedProgram("postgres");
        server = ThrowawayPostgres.start(Map.of());
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @BeforeEach
    void createTable() {
        app.database.execute("create table stock (id int primary key); insert into stock values (1), (2)");
    }

    @Test
    void quietTableOnABusyServerRetainsNoLog() {
        app.start(STOCK);

        for (String database : List.of(app.database.name(), "postgres")) {
            server.execute(database, NOISE);
            String end = app.logPosition();
            eventually(() -> assertThat(app.slotHasPassed(end)).isTrue());
        }

        // A slot gives log up at the records of running transactions, which come every 15 s and with each checkpoint.
        await().atMost(Applications.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> {
                    app.database.execute("checkpoint");
                    return app.database
                            .slot("pg_current_wal_lsn() - restart_lsn < 1024 * 1024")
                            .contains("t");
                });
        app.start(STOCK);
        app.write("insert into stock values (3)");
        assertThat(app.history("changes")).containsExactly("INSERTED 3");
        app.awaitFailures();
    }

    @Test
    void droppedSlotIsALoggedGapAndASnapshot(CapturedOutput log) {
        loseSlotBy(() -> app.database.slot("pg_drop_replication_slot(slot_name)"));

        assertRecovered(log, "no longer exists");
    }

    @Test
    void invalidatedSlotIsALoggedGapAndASnapshot(CapturedOutput log) {
        loseSlotBy(() -> {
            app.database.execute("alter system set max_slot_wal_keep_size = '1MB'", "select pg_reload_conf()");
            eventually(() -> {
                app.database.execute("update stock set id = id", "select pg_switch_wal()", "checkpoint");
                assertThat(app.database.slot("wal_status")).containsExactly("lost");
            });
            app.database.execute("alter system reset max_slot_wal_keep_size", "select pg_reload_conf()");
        });

        assertRecovered(log, "has been invalidated");
    }

    @Test
    void publicationLostWhileRunningIsAGapToo(CapturedOutput log) {
        app.start(STOCK);
        app.write();

        app.database.execute(
                "drop publication " + app.database.name(),
                "delete from stock where id = 1; insert into stock values (3)");

        assertRecovered(log, "has been dropped");
    }

    @Test
    void tableReplacedWhileRunningIsAGapToo(CapturedOutput log) {
        app.start(STOCK);
        app.write();

        app.database.execute(
                "drop table stock; create table stock (id int primary key); insert into stock values (2), (3)");

        assertRecovered(log, "public.stock has been replaced");
    }

    @ParameterizedTest
    @EnumSource
    void restoreWhileRunningIsAGapToo(Deployment.Place place, @TempDir Path folder, CapturedOutput log)
            throws Exception {
        app.keepStoreIn(place, folder);
        app.start(STOCK);
        app.write();
        server.whileStopped(DataFolder::backUp);
        app.database.execute("create table pad as select repeat('x', 1000) from generate_series(1, 1000)");
        app.database.execute("insert into stock values (9)");
        eventually(() -> assertThat(app.result("whole")).contains("9"));

        server.whileStopped(DataFolder::restore);
        app.database.execute("delete from stock where id = 1; insert into stock values (3)");

        eventually(() -> assertThat(log).contains("has been restored"));
        eventually(() -> assertThat(app.history("whole")).endsWith("RESET", "INSERTED 2", "INSERTED 3"));
        // A store in the restored database goes back with it, and so may its sequences.
        if (place != Deployment.Place.APPLICATION_DATABASE) {
            assertThat(app.result("whole")).containsExactlyInAnyOrder("2", "3");
        }
        assertThat(app.detail("gaps")).isEqualTo("[changes, whole]");
    }

    @Test
    void outageShowsInHealthAndLosesNothing(CapturedOutput log) throws Exception {
        app.start(STOCK);
        app.write("insert into stock values (3)");

        server.whileStopped(files -> eventually(() -> {
            assertThat(app.health().getStatus()).isEqualTo(Status.DOWN);
            assertThat(log).containsPattern("(?s)reconnects in 1600 ms.*refused");
        }));
        app.database.execute("insert into stock values (4)");

        eventually(() -> assertThat(app.history("changes")).containsExactly("INSERTED 3", "INSERTED 4"));
        eventually(() -> assertThat(app.health().getStatus()).isEqualTo(Status.UP));
        assertThat(app.health().getDetails()).doesNotContainKey("gaps");
        assertThat(log).doesNotContain("at io.debezium");
    }

    @Test
    void storeIsNeitherCapturedNorReadableUnderAPublicationOfAllTables() {
        app.database.execute("create publication " + app.database.name() + " for all tables");
        app.start(STOCK);
        app.write("insert into stock values (3)");
        app.stop();
        app.database.execute("create view peek as select * from rowcast_store.rowcast_source");
        app.start(STOCK);
        app.write("insert into stock values (4)");

        assertThat(app.history("changes")).containsExactly("INSERTED 3", "INSERTED 4");
        for (String query : List.of(
                "select * from rowcast_store.rowcast_source",
                "select id from stock where exists (select from rowcast_store.rowcast_segment)",
                "select * from peek")) {
            assertThatThrownBy(() -> app.rowcast().subscribe(LiveQuery.sql(query), batch -> {}))
                    .hasMessageContaining("reserved for Rowcast's store");
        }
        assertThatThrownBy(() -> app.start("rowcast.source.tables=rowcast_store.rowcast_segment"))
                .hasStackTraceContaining("reserved for Rowcast's store");
    }

    private void loseSlotBy(Runnable loss) {
        app.start(STOCK);
        app.write();
        app.stop();
        loss.run();
        app.database.execute("delete from stock where id = 1; insert into stock values (3)");
        app.start(STOCK);
    }

    private void assertRecovered(CapturedOutput log, String cause) {
        app.awaitFailures("whole GAP", "changes GAP");
        eventually(() -> assertThat(app.health().getStatus()).isEqualTo(Status.UP));
        app.write();
        assertThat(log.getAll().lines()).anyMatch(line -> line.contains("ERROR") && line.contains(cause));
        assertThat(app.result("whole")).containsExactlyInAnyOrder("2", "3");

        app.write("insert into stock values (4)");
        assertThat(app.history("whole")).filteredOn("RESET"::equals).hasSize(2);
        assertThat(app.history("changes")).containsExactly("RESET", "INSERTED 4");
    }
}
