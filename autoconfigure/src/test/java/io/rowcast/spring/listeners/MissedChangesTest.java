package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** A durable subscription that misses a change without a RESET to tell it leaves a trace. */
class MissedChangesTest {

    @AutoClose
    private final Deployment app = new Deployment();

    @BeforeEach
    void createTable() {
        app.database.execute("create table stock (id int primary key, qty int); insert into stock values (1, 10)");
    }

    @Test
    void unansweredChangeStaysUntilItIsDismissed() {
        String rows = sql("rows", "select * from stock where qty > 0");
        app.start(rows);
        app.write("alter table stock replica identity default", "delete from stock");
        app.awaitFailures("rows UNANSWERED");

        app.start(rows);

        assertThat(app.history("rows")).isEmpty();
        assertThat(app.detail("failing")).isEqualTo("{rows=UNANSWERED}");
        assertThat(app.operator().dismissGap("rows")).isTrue();
        assertThat(app.status("rows").failure()).isNull();
    }

    @Test
    void editThatSkipsChangesIsAGapForOneThatTakesNoReset() {
        String inserted = option("ids", "on", "INSERTED");
        String reread = option("ids", "allow-reread", true);
        app.start(sql("ids", "select distinct on (id) id from stock"), inserted, reread);
        app.stop();
        app.database.execute("insert into stock values (2, 2)");

        app.start(sql("ids", "select distinct on (id) id, qty from stock"), inserted, reread);
        app.write();

        assertThat(app.history("ids")).isEmpty();
        app.awaitFailures("ids GAP");
        assertThat(app.detail("gaps")).isEqualTo("[ids]");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void newStoreBesideAnOldSlotIsLogged(@TempDir Path folder, CapturedOutput output) {
        String rows = sql("rows", "select * from stock");
        app.start(rows);
        assertThat(output).doesNotContain("The store is new");

        app.keepStoreIn(Deployment.Place.H2_FILE, folder);
        app.start(rows);

        assertThat(output).contains("The store is new, but the replication slot is not");
    }
}
