package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.listeners.Deployment.Place;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What durable subscriptions do when the application starts again, as it was or changed. */
class RestartTest {

    private static final String ROWS = "select id, qty from stock";
    private static final String TOTAL = "select sum(qty) from stock";

    @AutoClose
    private final Deployment app = new Deployment();

    @TempDir
    private Path folder;

    @BeforeEach
    void createTables() {
        app.database.execute("""
                create table stock (id int primary key, qty int, note text);
                create table shelf (id int primary key);
                insert into stock values (1, 10, 'a')""");
    }

    @ParameterizedTest
    @EnumSource
    void everyTierGoesOnWhereItLeftOffWithoutARead(Place place) {
        app.keepStoreIn(place, folder);
        String[] declared = {
            sql("rows", ROWS),
            option("rows", "snapshot", true),
            sql("total", TOTAL),
            sql("keyless", "select qty from stock"),
            option("keyless", "snapshot", true),
            sql("first", "select id from stock order by qty desc, id limit 1"),
            sql("most", "select id from stock where qty >= all (select qty from stock)"),
            option("most", "allow-reread", true)
        };
        app.start(declared);
        app.write("insert into stock values (2, 5)");
        app.start(declared);
        assertThat(Applications.readers(app.database))
                .as("only the inspection's")
                .hasSizeLessThan(2);
        app.stop();
        app.database.execute("update stock set qty = 20 where id = 2", "delete from stock where id = 1");

        app.start(declared);
        app.write();

        assertThat(app.history("rows"))
                .containsExactly("RESET", "INSERTED 1 10", "INSERTED 2 5", "UPDATED 2 20", "DELETED 1 10");
        assertThat(app.history("total"))
                .containsExactly("RESET", "INSERTED 10", "UPDATED 15", "UPDATED 30", "UPDATED 20");
        assertThat(app.history("first")).containsExactlyInAnyOrder("DELETED 1", "INSERTED 2");
        assertThat(app.history("most")).containsExactlyInAnyOrder("DELETED 1", "INSERTED 2");
        assertThat(app.result("keyless")).as("its opaque keys have stayed").containsExactly("20");
        assertThat(app.result("rows")).containsExactly("2 20");
        assertThat(app.inbox.failures).isEmpty();
    }

    @Test
    void newSubscriptionStartsNowButTheFirstStoreStartsFromTheSlot() {
        app.start(sql("session", ROWS), option("session", "scope", "instance"));
        app.stop();
        assertThat(app.database.query("select nspname from pg_namespace")).doesNotContain("rowcast_store");
        app.database.execute("insert into stock values (2, 2)");
        app.start(sql("first", ROWS));
        app.write();
        app.stop();
        app.database.execute("insert into stock values (3, 3)");

        app.start(sql("first", ROWS), sql("second", ROWS), sql("own", ROWS), option("own", "scope", "instance"));
        app.write("insert into stock values (4, 4)");

        assertThat(app.history("first")).containsExactly("INSERTED 2 2", "INSERTED 3 3", "INSERTED 4 4");
        assertThat(app.history("second")).containsExactly("INSERTED 4 4");
        assertThat(app.history("own")).containsExactly("INSERTED 4 4");
        assertThat(app.operator().list())
                .extracting(DurableSubscriptions.Status::id)
                .containsExactly("first", "second");

        app.application().stop();
        app.application().start();
        app.write();
        assertThat(app.history("own")).containsExactly("INSERTED 4 4", "RESET");
        assertThat(app.history("second")).containsExactly("INSERTED 4 4");
    }

    @ParameterizedTest
    @EnumSource
    void editedSubscriptionDeliversItsBacklogAndGoesOnFromTheStoredPosition(Place place) {
        app.keepStoreIn(place, folder);
        String above = ROWS + " where qty > ?";
        app.start(
                sql("binds", above),
                option("binds", "binds", 0),
                sql("total", TOTAL),
                sql("kinds", ROWS),
                option("kinds", "on", "INSERTED"),
                sql("whole", ROWS),
                sql("tier", ROWS),
                sql("table", ROWS));
        app.write();
        app.inbox.refusing.addAll(List.of("binds", "total", "whole"));
        app.database.execute("insert into stock values (2, 2)");
        eventually(() -> assertThat(app.history("kinds")).hasSize(1));
        app.stop();
        app.inbox.refusing.clear();
        app.database.execute("insert into stock values (3, 3), (4, 40)", "update stock set qty = 41 where id = 4");

        app.start(
                sql("binds", above),
                option("binds", "binds", 30),
                sql("total", "select count(*) from stock"),
                sql("kinds", ROWS),
                option("kinds", "on", "UPDATED"),
                sql("whole", ROWS),
                option("whole", "snapshot", true),
                sql("tier", "select distinct on (id) id from stock"),
                option("tier", "allow-reread", true),
                sql("table", "select id from shelf"));
        app.write();

        assertThat(app.history("binds")).containsExactly("INSERTED 2 2", "INSERTED 4 40", "UPDATED 4 41");
        assertThat(app.history("total")).containsExactly("RESET", "INSERTED 10", "UPDATED 12", "RESET", "INSERTED 4");
        assertThat(app.history("kinds")).containsExactly("INSERTED 2 2", "UPDATED 4 41");
        assertThat(app.history("whole")).startsWith("INSERTED 2 2", "RESET");
        assertThat(app.result("whole")).containsExactlyInAnyOrder("1 10", "2 2", "3 3", "4 41");
        assertThat(app.history("tier")).containsExactly("INSERTED 2 2", "RESET");
        assertThat(app.history("table")).containsExactly("INSERTED 2 2", "RESET");
        assertThat(app.result("binds")).hasSize(2);
        app.awaitFailures();

        app.start(sql("total", TOTAL));
        app.write();
        assertThat(app.result("total")).as("nothing is left of its first state").containsExactly("56");
    }

    @ParameterizedTest
    @EnumSource
    void renamedSubscriptionKeepsItsPlaceAndARemovedOneCollectsUntilItIsDeleted(Place place) {
        app.keepStoreIn(place, folder);
        String shelves = sql("shelves", "select id from shelf");
        String[] renamed = {sql("new", TOTAL), option("new", "former-ids", "older,old")};
        app.start(sql("old", TOTAL), shelves);
        app.write();
        app.stop();
        app.inbox.rename("old", "new");
        app.database.execute("insert into stock values (2, 2)", "insert into shelf values (1)");

        app.start(renamed);
        app.write("insert into shelf values (2)");

        assertThat(app.history("new")).containsExactly("RESET", "INSERTED 10", "UPDATED 12");
        assertThat(app.operator().find("old")).isEmpty();
        assertThat(app.detail("unclaimed")).isEqualTo("[shelves]");
        assertThat(app.status("shelves").backlogBytes()).isPositive();
        assertThat(app.health().getStatus().getCode()).isEqualTo("UP");
        assertRefused(() -> app.operator().delete("new"), "STILL_DECLARED", "'new'");
        assertRefused(
                () -> app.rowcast().subscribe(LiveQuery.sql("select id from shelf"), new Mirror<>()),
                "NOT_WATCHED",
                "shelf");

        app.start(shelves);
        app.write("insert into stock values (3, 3)");
        assertThat(app.history("shelves")).containsExactly("INSERTED 1", "INSERTED 2");

        app.start();
        assertThat(app.detail("unclaimed")).as("although nothing is declared").isEqualTo("[new, shelves]");
        app.operator().delete("shelves");
        assertRefused(() -> app.operator().delete("shelves"), "UNKNOWN_SUBSCRIPTION", "'shelves'");

        app.start(renamed);
        app.write();
        assertThat(app.health().getDetails()).doesNotContainKey("unclaimed");
        assertThat(app.result("new")).containsExactly("15");
    }

    @ParameterizedTest
    @EnumSource
    void lostSlotIsAGapThatStaysUntilItIsDismissed(Place place) {
        app.keepStoreIn(place, folder);
        String[] declared = {
            sql("whole", ROWS), option("whole", "snapshot", true), sql("changes", ROWS), sql("total", TOTAL)
        };
        app.start(declared);
        app.write("insert into stock values (2, 2)");
        app.stop();
        app.database.execute(
                "select pg_drop_replication_slot('" + app.database.name() + "')",
                "delete from stock where id = 1; insert into stock values (3, 3)");

        app.start(declared);
        app.write();

        app.awaitFailures("whole GAP", "changes GAP", "total GAP");
        assertThat(app.result("whole")).containsExactlyInAnyOrder("2 2", "3 3");
        assertThat(app.result("total")).containsExactly("5");
        assertThat(app.history("changes")).containsExactly("INSERTED 2 2", "RESET");
        assertThat(app.inbox.of("changes").changes().get(1).cause()).isEqualTo(Change.Cause.GAP);
        assertThat(app.operator().dismissGap("total")).isTrue();
        assertThat(app.operator().dismissGap("total")).isFalse();

        app.start(declared);
        app.write("insert into stock values (4, 4)");
        assertThat(app.history("changes")).containsExactly("INSERTED 2 2", "RESET", "INSERTED 4 4");
        assertThat(app.detail("gaps")).isEqualTo("[changes, whole]");
        assertThat(app.detail("failing")).isEqualTo("{changes=GAP, whole=GAP}");
        assertThat(app.status("whole").failure().message()).contains("slot");
        assertThat(app.operator().dismissGaps()).isEqualTo(2);
        assertThat(app.health().getDetails()).doesNotContainKeys("gaps", "failing");
    }

    @Test
    void recreatedTableIsAGapForItsSubscriptionsAlone() {
        String[] declared = {sql("total", TOTAL), sql("changes", ROWS), sql("shelves", "select id from shelf")};
        app.start(declared);
        app.write();
        app.stop();
        app.database.execute(
                "insert into shelf values (1)",
                "drop table stock; create table stock (id int primary key, qty int); insert into stock values (7, 7)");

        app.start(declared);
        app.write("insert into stock values (8, 8)");

        app.awaitFailures("total GAP", "changes GAP");
        assertThat(app.status("total").failure().message()).contains("public.stock", "created again");
        assertThat(app.result("total")).containsExactly("15");
        assertThat(app.history("changes")).containsExactly("RESET", "INSERTED 8 8");
        assertThat(app.history("shelves")).containsExactly("INSERTED 1");
    }

    @Test
    void storedQueryThatIsRefusedFailsAloneAndNeverGoesOnFromStaleState() {
        String notes = sql("notes", "select count(note) from stock");
        app.start(notes, sql("total", TOTAL));
        app.write();
        app.stop();
        app.database.execute("alter table stock rename note to remark");

        app.start(sql("total", TOTAL));
        app.write("insert into stock values (2, 2, 'b')");

        app.awaitFailures("notes UNKNOWN_COLUMN");
        assertThat(app.detail("failing")).isEqualTo("{notes=UNKNOWN_COLUMN}");
        assertThat(app.result("total")).containsExactly("12");
        assertRefused(() -> app.operator().resume("notes"), "UNKNOWN_COLUMN", "note");

        app.stop();
        app.database.execute("alter table stock rename remark to note");
        app.start(notes, sql("total", TOTAL));
        app.write();
        assertThat(app.history("notes")).containsExactly("RESET", "INSERTED 1", "RESET", "INSERTED 2");
        assertThat(app.detail("failing")).isEqualTo("{notes=GAP}");
    }

    @Test
    void tableOfARefusedQueryStaysCapturedSoThatALaterStartLetsItGoOn() {
        app.start(sql("notes", "select count(note) from stock"));
        app.write();
        app.stop();
        app.database.execute("alter table stock rename note to remark");
        app.start();
        app.stop();
        app.database.execute("alter table stock rename remark to note");

        app.start();

        assertThat(app.detail("failing")).isEqualTo("{notes=GAP}");
    }

    @Test
    void windowThatClosesWhileTheApplicationIsDownIsEmittedOnce() {
        app.database.execute("create table ping (id serial primary key, seen timestamptz)");
        String[] declared = {
            sql("closed", "select window_start, count(*) from tumble(ping, seen, '1 MINUTE') group by window_start"),
            option("closed", "close-after", "5s")
        };
        app.start(declared);
        app.write(ping("22:00:10"));
        app.stop();
        app.database.execute(ping("22:00:20"), ping("22:01:20"));
        app.clock.set("22:01:30");

        app.start(declared);
        eventually(() -> assertThat(app.history("closed")).hasSize(2));
        app.start(declared);
        app.write(ping("22:00:40"));
        app.clock.set("22:02:30");
        app.write();

        assertThat(app.inbox.of("closed").changes().stream()
                        .skip(1)
                        .map(change -> change.kind() + " " + change.row().get(1)))
                .containsExactly("INSERTED 2", "INSERTED 1");
    }

    @Test
    void declarationsThatCannotBeStoredAsTheySayFailTheStart() {
        assertStartFails("needs Spring Kafka", sql("a", ROWS), option("a", "topic", "stock"));
        assertStartFails("unlike 'no spaces'", sql("a", ROWS), option("a", "topic", "no spaces"));
        assertStartFails(
                "scope CLUSTER", sql("a", ROWS), option("a", "scope", "instance"), option("a", "former-ids", "b"));
        assertStartFails("already has 'a'", sql("a", ROWS), sql("b", ROWS), option("b", "former-ids", "a"));
        assertThat(app.database.slot("active")).isEmpty();

        app.start(sql("a", ROWS));
        assertStartFails("a durable one is stored under that id", sql("a", ROWS), option("a", "scope", "instance"));
    }

    private void assertStartFails(String message, String... properties) {
        assertThatThrownBy(() -> app.start(properties)).hasStackTraceContaining(message);
    }

    private static String ping(String time) {
        return "insert into ping (seen) values ('" + SettableClock.at(time) + "')";
    }
}
