package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rowcast.spring.internal.source.Capture;
import io.rowcast.throwaway.DataFolder;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** A server that is restarted, restored from a copy of its files, or promoted. */
@ExtendWith(OutputCaptureExtension.class)
class ServerFaultsTest {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final StoringSubscribers subscribers = new StoringSubscribers("a");

    private ThrowawayPostgres server;
    private TestDatabase database;
    private ConfigurableApplicationContext application;

    @BeforeEach
    void startCapture() throws Exception {
        TestDatabase.installedProgram("postgres");
        server = ThrowawayPostgres.start(Map.of());
        database = new TestDatabase(server);
        database.execute("create table a (id int primary key); create table noise (pad text)");
        application = database.capture(subscribers);
        subscribers.nextStart();
    }

    @AfterEach
    void stopServer() {
        if (server != null) {
            database.close();
            server.close();
        }
    }

    @Test
    void ordinaryRestartRepeatsNothingAndLogsNoError(CapturedOutput log) throws Exception {
        for (int id = 0; id < 3; id++) {
            assertFlows(id);
            server.restart();
        }
        assertFlows(3);

        assertThat(subscribers.hasStartedAgain()).isFalse();
        assertThat(log).contains("Capture has resumed").doesNotContain("ERROR", "\tat ");
    }

    @Test
    void invalidatedSlotIsReplaced() throws Exception {
        application.stop();
        database.execute("alter system set max_slot_wal_keep_size = '1MB'", "select pg_reload_conf()");
        await().atMost(PATIENCE).until(() -> {
            database.execute("insert into noise values ('')", "select pg_switch_wal()", "checkpoint");
            return database.slot("wal_status").contains("lost");
        });
        database.execute("alter system reset max_slot_wal_keep_size", "select pg_reload_conf()");

        application.start();

        assertThat(subscribers.nextStart().gap()).contains("has been invalidated");
        assertFlows(1);
    }

    @Test
    void restoreUnderARunningApplicationIsAGap() throws Exception {
        backUpAndMoveOn();

        server.whileStopped(DataFolder::restore);

        assertThat(subscribers.nextStart().gap()).contains("log ends before");
        assertFlows(2);
        assertThat(database.query("select slot_name from pg_replication_slots where not temporary"))
                .containsExactly(database.name());
    }

    @Test
    void crashInTheRecoveryFromARestoreLeavesNoSlotThatWouldLookSound() throws Exception {
        backUpAndMoveOn();
        application.close();
        server.whileStopped(DataFolder::restore);

        subscribers.beforeStoring = () -> {
            assertThat(database.slot("slot_name")).isEmpty();
            throw new IllegalStateException("crash");
        };
        assertThatThrownBy(() -> database.capture(subscribers)).hasRootCauseMessage("crash");
        growLog();
        subscribers.beforeStoring = () -> {};
        database.capture(subscribers);

        assertThat(subscribers.nextStart().gap()).contains("no longer exists");
        assertFlows(2);
    }

    @Test
    void restoreIsFoundAlsoWhenTheLogHasGrownPastThePosition() throws Exception {
        backUpAndMoveOn();
        application.stop();
        server.whileStopped(DataFolder::restore);
        growLog();
        database.execute("insert into a values (9)");

        application.start();

        subscribers.nextStart();
        assertThat(subscribers.nextStart().gap()).contains("no transaction in the server's log ends at");
        assertFlows(2);
    }

    @Test
    void promotionThatKeepsThePositionAndTheSlotIsNoGap() throws Exception {
        assertFlows(1);
        String identity = subscribers.stored.sourceIdentity();

        server.whileStopped(DataFolder::promote);
        database.execute("insert into a values (2)");

        Capture promoted = subscribers.nextStart();
        assertThat(promoted.gap()).isNull();
        assertThat(promoted.sourceIdentity()).isNotEqualTo(identity);
        assertThat(subscribers.storeNext()).containsExactly("INSERTED [2]");
    }

    @Test
    void promotionOfAStandbyThatLaggedIsAGap() throws Exception {
        backUpAndMoveOn();
        application.stop();
        server.whileStopped(files -> {
            files.restore();
            files.promote();
        });
        growLog();

        application.start();

        assertThat(subscribers.nextStart().gap()).contains("timeline 2, whose history does not include");
        assertFlows(2);
    }

    /** Leaves the stored position well past the end of the copy's log. */
    private void backUpAndMoveOn() throws Exception {
        server.whileStopped(DataFolder::backUp);
        database.execute("insert into noise select repeat('x', 1000) from generate_series(1, 300)");
        assertFlows(1);
    }

    private void growLog() {
        database.execute("insert into noise select repeat('x', 1000) from generate_series(1, 2000)");
    }

    private void assertFlows(int id) throws InterruptedException {
        database.execute("insert into a values (" + id + ")");
        assertThat(subscribers.storeNext()).containsExactly("INSERTED [" + id + "]");
    }
}
