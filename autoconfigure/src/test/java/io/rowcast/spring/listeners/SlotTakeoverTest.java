package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.rowcast.spring.internal.capture.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** The manual's steps from another reader's slot, and the ways to get them wrong, for a role that owns nothing. */
class SlotTakeoverTest {

    @AutoClose
    private final Deployment app = new Deployment();

    private final TestDatabase database = app.database;
    private final String former = "former_" + database.name();

    @Test
    void oneScriptPreparesAllAndACopyOfTheSlotMissesNothing() {
        String role = "cdc_" + database.name();
        database.execute(
                "create schema shop; create table shop.item (id int primary key, qty int); create role " + role
                        + " login",
                "select pg_create_logical_replication_slot('" + former + "', 'pgoutput')",
                "insert into shop.item values (1, 1)");
        app.set(
                "spring.datasource.url=" + database.urlWithoutUser() + "?user=" + role,
                "rowcast.source.setup=verify",
                sql("rows", "select id, qty from shop.item"),
                sql("all", "select id from shop.item"),
                option("all", "snapshot", true));

        database.runRemedy(failure());
        copySlot();
        FailureAnalysis tooEarly = failure();
        assertThat(tooEarly.getDescription()).contains("keeps changes from before publication");
        database.runRemedy(tooEarly);

        database.execute("insert into shop.item values (2, 1)");
        database.query("select pg_replication_slot_advance('" + former + "', pg_current_wal_lsn())");
        database.execute("update shop.item set qty = 5 where id = 2");
        copySlot();
        database.query("select pg_drop_replication_slot('" + former + "')");
        app.start();
        app.write("delete from shop.item where id = 1");

        assertThat(app.history("rows")).containsExactly("UPDATED 2 5", "DELETED 1 1");
        assertThat(app.result("all")).containsExactly("2");
    }

    private void copySlot() {
        database.query("select pg_copy_logical_replication_slot('" + former + "', '" + database.name() + "')");
    }

    private FailureAnalysis failure() {
        return TestDatabase.analyse(catchThrowable(app::start));
    }
}
