package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that keep their replica identity, because Rowcast may only verify the set-up. */
class KeyOnlyOldRowsTest {

    private static final String BODY = "A" + "x".repeat(20_000);
    private static final String NARROW = "create unique index narrow on trip_2 (code) include (id, yr);"
            + " alter table trip_2 replica identity using index narrow";
    private static final String HOURS = "select team, count(*), sum(hours) from chore group by team";

    @TempDir
    private Path folder;

    @AutoClose
    private final Deployment app = new Deployment();

    @BeforeEach
    void publishTables() {
        app.database.execute("""
                create table manual (id int primary key, rev int, body text);
                alter table manual alter body set storage external;
                insert into manual values (1, 1, '%s');
                create table chore (id int primary key, team text, hours int);
                insert into chore values (1, 'red', 3), (2, 'red', 4);
                create table trip (id int, yr int, code int not null, state text, primary key (id, yr)) partition by list (yr);
                create table trip_1 partition of trip for values in (1);
                create table trip_2 partition of trip for values in (2);
                create table trip_3 partition of trip for values in (3);
                insert into trip values (1, 1, 1, 'open'), (2, 2, 2, 'open'), (3, 3, 3, 'open');
                create publication %s for table manual, chore, trip with (publish_via_partition_root)""".formatted(BODY, app.database.name()));
        app.set("rowcast.source.setup=verify");
        app.keepStoreIn(Deployment.Place.H2_FILE, folder);
    }

    @Test
    void retainedRowsSupplyTheOldRowAndTheUntouchedLargeValueAcrossARestart() {
        app.set(sql("manuals", "select * from manual where body like 'A%' and rev > 1"), sql("hours", HOURS));
        app.start();
        app.write("update manual set rev = 2");

        app.start();
        app.write("update manual set rev = 3", "update chore set team = 'blue' where id = 1");
        assertThat(app.history("manuals")).containsExactly("INSERTED 1 2 " + BODY, "UPDATED 1 3 " + BODY);
        assertThat(app.result("hours")).containsExactlyInAnyOrder("red 1 4", "blue 1 3");

        app.write("update manual set id = 7", "delete from manual", "delete from chore where id = 2");
        assertThat(app.history("manuals"))
                .endsWith("DELETED 1 3 " + BODY, "INSERTED 7 3 " + BODY, "DELETED 7 3 " + BODY);
        assertThat(app.history("hours")).containsOnlyOnce("RESET").hasSize(5).endsWith("DELETED red 1 4");
        assertThat(app.result("hours")).containsExactly("blue 1 3");
        assertThat(app.health().getDetails()).doesNotContainKeys("reread", "failing");
        app.awaitFailures();
    }

    @Test
    void subscriptionsGoOnWhenTheIdentityChangesBetweenStarts() {
        app.set(sql("hours", HOURS));
        app.start();
        app.write();
        app.stop();
        app.database.execute("update chore set hours = 5 where id = 1", "alter table chore replica identity full");

        app.start();
        app.write("update chore set team = 'blue' where id = 2");
        assertThat(app.result("hours")).containsExactlyInAnyOrder("red 1 5", "blue 1 4");
        app.stop();
        app.database.execute("alter table chore replica identity default", "delete from chore where id = 1");

        app.start();
        app.write("update chore set hours = 6");
        assertThat(app.result("hours")).containsExactly("blue 1 6");
    }

    @Test
    void partitionsMayDifferAsLongAsEachLogsThePrimaryKey() {
        app.database.execute("""
                alter table trip_1 replica identity full;
                create unique index wide on trip_2 (code, yr, id);
                alter table trip_2 replica identity using index wide""");
        app.start(sql("open", "select id, code from trip where state = 'open'"), option("open", "snapshot", true));

        app.write(
                "update trip set code = code + 10", "update trip set id = id + 10", "update trip set yr = yr % 3 + 1");
        assertThat(app.result("open")).containsExactlyInAnyOrder("11 11", "12 12", "13 13");
        app.write("update trip set state = null");
        assertThat(app.result("open")).isEmpty();
        assertThat(app.history("open")).containsOnlyOnce("RESET");
        app.awaitFailures();

        app.write("update trip set state = 'open'", NARROW);
        app.write("update trip set id = 99 where yr = 2");
        app.write("delete from trip where yr = 2");
        app.write();
        assertThat(app.result("open"))
                .as("once one has stopped logging it")
                .containsExactlyInAnyOrder("12 12", "13 13");
    }

    @Test
    void windowsThatExpireNeedTheFullIdentity() {
        app.database.execute("alter table chore add done timestamptz");
        app.set(
                sql("hourly", "select window_start, count(*) from tumble(chore, done, '1 HOUR') group by 1"),
                option("hourly", "retention", "1d"));

        assertThat(TestDatabase.analyse(catchThrowable(app::start)).getAction())
                .contains("ALTER TABLE public.chore REPLICA IDENTITY FULL");
    }

    @Test
    void identityThatLacksThePrimaryKeyIsRereadOrFailsTheStart() {
        app.database.execute(NARROW);
        String count = "select count(*), max(id) from trip";
        app.set(sql("trips", count));
        assertThat(TestDatabase.analyse(catchThrowable(app::start)).getAction())
                .contains("ALTER TABLE public.trip_2 REPLICA IDENTITY FULL");

        app.start(option("trips", "allow-reread", true));
        app.write("update trip set id = 9 where id = 2", "delete from trip where id = 3");
        assertThat(app.result("trips")).containsExactly("2 9");
        app.write("delete from trip where id = 9");

        assertThat(app.result("trips")).containsExactly("1 1");
        assertThat(app.detail("reread")).contains("trips=", "public.trip", "primary key");
        assertRefused(
                () -> app.rowcast().subscribe(LiveQuery.sql(count).allowReread(false), new Mirror<>()),
                "NEEDS_REREAD",
                "primary key");
    }
}
