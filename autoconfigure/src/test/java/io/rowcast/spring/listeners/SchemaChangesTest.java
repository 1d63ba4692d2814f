package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.live.Feeds;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.live.Inventory;
import io.rowcast.spring.internal.live.Listed;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DDL on PostgreSQL, while the application runs and while it is down. */
class SchemaChangesTest {

    private static final String TRIPS = """
            create table trip (id int, yr int, state text, primary key (id, yr)) partition by list (yr);
            create table trip_1 partition of trip for values in (1)""";

    private static final String ALL = "for values with (modulus 1, remainder 0)";

    @AutoClose
    private final Deployment app = new Deployment();

    @BeforeEach
    void createTable() {
        app.database.useSource("pgoutput");
        app.database.execute("""
                create type mood as enum ('sad', 'glad');
                create table plant (id int primary key, height int, width int, mood mood);
                insert into plant values (1, 10, 100, 'sad')""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "wal2json"})
    void additionsDisturbNobodyAndCanBeUsedAtOnce(String source) {
        app.database.useSource(source);
        Map<String, String> queries = Map.of(
                "match", "select id, height from plant where mood > 'sad'",
                "fold", "select mood, sum(height) from plant group by mood",
                "retain", "select id, height from plant order by height desc limit 2",
                "reread", "select distinct on (mood) mood, id from plant order by mood, id");
        queries.forEach((id, query) -> {
            declare(id, query, "allow-reread=true", "snapshot=true");
            // A re-read that a durable subscription shares is under way before the other can join it.
            String own = id.equals("reread") ? query + " limit 9" : query;
            declare(id + "-here", own, "allow-reread=true", "snapshot=true", "scope=instance");
        });
        declare("events", "select * from plant", "scope=instance");
        declare("all", "select * from plant", "snapshot=true");
        app.start();
        app.write();

        app.database.execute(
                "insert into plant values (2, 20, 200, 'glad'); alter table plant add zone int default 4;"
                        + " insert into plant values (3, 30, 300, 'glad', 5)",
                "alter type mood add value 'calm' before 'glad'");
        Mirror<Row> calm = follow("select id, zone from plant where mood = 'calm' and zone = 4");
        app.write("update plant set mood = 'calm' where id = 1");
        app.database.execute("alter table plant add note text");
        Mirror<Row> whole = follow("select * from plant where id = 3");
        app.write();

        assertThat(calm.texts()).containsExactly("1 4");
        assertThat(whole.history()).containsExactly("RESET", "INSERTED 3 30 300 glad 5 null");
        assertThat(app.history("events"))
                .containsExactly("INSERTED 2 20 200 glad 4", "INSERTED 3 30 300 glad 5", "UPDATED 1 10 100 calm 4");
        assertEqualsDatabase("all", "select * from plant");
        queries.forEach((id, query) -> Stream.of(id, id + "-here").forEach(each -> {
            assertEqualsDatabase(each, query);
            assertThat(app.history(each)).as(each).containsOnlyOnce("RESET");
        }));
        assertThat(app.inbox.failures).isEmpty();
    }

    @Test
    void columnThatGoesFailsOnlyItsReadersUntilItIsBack() {
        declare("tall", "select id, height from plant", "snapshot=true");
        declare("tall-here", "select id, height from plant", "snapshot=true", "scope=instance");
        declare("wide", "select id, width from plant");
        app.start();
        Subscription asked = app.rowcast().subscribe(LiveQuery.sql("select sum(height) from plant"), batch -> {});
        Mirror<Row> widest = new Mirror<>();
        Subscription other =
                app.rowcast().subscribe(LiveQuery.sql("select id from plant order by width limit 1"), widest);

        app.write();
        app.write("alter table plant rename height to length", "insert into plant values (2, 20, 50)");

        app.awaitFailures("tall UNKNOWN_COLUMN", "tall-here UNKNOWN_COLUMN", asked.id() + " UNKNOWN_COLUMN");
        assertThat(app.inbox.failures).allMatch(failure -> failure.message().contains("height"));
        assertThat(app.detail("failing")).isEqualTo("{tall=UNKNOWN_COLUMN, tall-here=UNKNOWN_COLUMN}");
        assertThat(new Inventory(app.application().getBean(Hub.class)).page("", 9, true, false))
                .extracting(Listed::id)
                .contains("tall", "tall-here");
        assertThat(app.history("wide")).containsExactly("INSERTED 2 50");
        assertThat(other.tier()).isEqualTo(Tier.RETAIN);
        assertThat(widest.history()).containsExactly("DELETED 1", "INSERTED 2");

        app.write("alter table plant drop length, add height int default 7");
        assertThat(app.result("tall")).containsExactlyInAnyOrder("1 7", "2 7");
        assertThat(app.result("tall-here")).containsExactlyInAnyOrder("1 7", "2 7");
        assertThat(app.history("wide")).hasSize(1);
    }

    @Test
    void tableThatGoesFailsOnlyItsReadersUntilItIsBack() {
        app.database.execute("create table pot (id int primary key); insert into pot values (1)");
        declare("pots", "select id from pot order by id limit 9", "snapshot=true");
        declare("pots-here", "select count(*) from pot", "scope=instance");
        declare("wide", "select id, width from plant");
        declare("wide-here", "select id, width from plant", "scope=instance");
        app.start("rowcast.source.tables=pot");
        try (Replica follower = new Replica(
                app.database,
                sql("far", "select count(*) from pot"),
                option("far", "scope", "instance"),
                sql("plants", "select count(*) from plant"),
                option("plants", "scope", "instance"))) {
            app.write();
            String lease = app.detail("lease");
            app.database.execute(
                    "alter table pot rename to jar", "insert into jar values (2); insert into plant values (2, 2, 50)");

            eventually(() -> {
                assertThat(app.history("wide")).contains("INSERTED 2 50");
                assertThat(app.history("wide-here")).endsWith("INSERTED 2 50");
                assertThat(follower.inbox.of("plants").texts()).containsExactly("2");
                assertThat(String.valueOf(app.health().getDetails().get("failing")))
                        .isEqualTo("{pots=UNKNOWN_TABLE, pots-here=UNKNOWN_TABLE}");
            });
            assertThat(app.detail("lease")).contains("role=HOLDER").isEqualTo(lease);

            app.database.execute("alter table jar rename to pot");
            eventually(() -> {
                assertThat(app.result("pots")).containsExactlyInAnyOrder("1", "2");
                assertThat(app.result("pots-here")).containsExactly("2");
                assertThat(follower.inbox.of("far").texts()).containsExactly("2");
            });
            assertThat(app.history("wide")).containsOnly("INSERTED 2 50");
        }
    }

    @Test
    void rewrittenValuesResetTheirReadersWithoutALaterWrite() {
        app.database.execute(
                "alter table plant alter height set default 1, add zone int default 4",
                "create index on plant (height, width)",
                "alter table plant add check (height > 0)");
        declare("tall", "select sum(height), min(id) from plant");
        declare("events", "select id, height from plant");
        declare("wide", "select sum(width), sum(zone) from plant");
        app.start();
        app.write();

        app.database.execute("alter table plant alter height type int using height * 2");
        eventually(() -> assertThat(app.result("tall")).containsExactly("20 1"));
        app.awaitFailures("tall GAP", "events GAP");
        assertThat(app.inbox.failures).allMatch(failure -> failure.message().contains("column 'height'"));
        assertThat(app.status("tall").failure()).isNull();
        assertThat(app.status("events").failure()).isNotNull();

        app.write("alter table plant alter width set not null", "alter table plant alter width set default 0");
        app.write("vacuum full plant");
        app.write("alter table plant alter height type bigint", "insert into plant values (2, 5, 1)");
        assertThat(app.history("events")).containsExactly("RESET", "RESET", "INSERTED 2 5");
        assertThat(app.history("wide")).containsExactly("RESET", "INSERTED 100 4", "UPDATED 101 8");
    }

    @Test
    void longerVarcharResetsNobodyAndAShorterOneItsReaders() {
        app.database.execute("alter table plant add name varchar(9); update plant set name = 'fern    '");
        Map<String, String> queries = Map.of(
                "match", "select id, name from plant",
                "fold", "select name, count(*) from plant group by name",
                "retain", "select id, name from plant order by id limit 5");
        queries.forEach((id, query) -> declare(id, query, "snapshot=true"));
        app.start();
        app.write();

        app.write("alter table plant alter name type varchar(20)", "insert into plant (id, name) values (2, 'ivy')");
        queries.forEach((id, query) -> assertThat(app.history(id)).as(id).containsOnlyOnce("RESET"));
        queries.forEach(this::assertEqualsDatabase);

        app.write("alter table plant alter name type varchar(4)");
        queries.forEach(this::assertEqualsDatabase);
    }

    @Test
    void resetInDoubtCostsAListenerWithoutASnapshotNoRow() {
        String query = "select id from plant where height = 1";
        declare("ship", query, "on=inserted");
        declare("ship-here", query, "on=inserted", "scope=instance");
        app.start();
        String migration = "insert into plant values (%d, 1); alter table plant alter height set default 0,"
                + " alter width type %s; insert into plant values (%d, 1)";

        app.write(migration.formatted(2, "bigint", 3), "update plant set height = 1 where id = 1");
        app.awaitFailures("ship GAP", "ship-here GAP");
        assertThat(app.history("ship-here")).containsExactly("INSERTED 2", "INSERTED 3", "INSERTED 1");
        app.inbox.rename("ship-here", "former");
        app.stop();
        app.database.execute(migration.formatted(4, "int", 5), "update plant set height = 2");
        app.start();
        app.write();

        assertThat(app.history("ship"))
                .containsExactly("INSERTED 2", "INSERTED 3", "INSERTED 1", "INSERTED 4", "INSERTED 5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "pgoutput", "wal2json"})
    void rowsThatWaitedAreNeverReadUnderAnotherColumn(String source) {
        app.database.useSource(source);
        app.database.execute("alter table plant add label text");
        declare("tall", "select id, height from plant");
        declare("labels", "select id, label from plant");
        declare("moods", "select id, mood from plant");
        declare("total", "select sum(height) from plant");
        app.start();
        app.stop();
        String swap = "alter table plant rename height to t; alter table plant rename width to height;"
                + " alter table plant rename t to width";
        app.database.execute(
                swap,
                "insert into plant values (2, 20, 200, 'glad', 'former')",
                swap,
                "alter table plant drop label; alter table plant add label text default 'later'",
                "alter type mood rename value 'glad' to 'happy'");

        app.start();
        app.write();

        assertThat(app.history("tall")).containsExactly("INSERTED 2 20");
        assertThat(app.history("labels")).containsExactly("RESET", "INSERTED 2 later");
        assertThat(app.history("moods")).containsExactly("RESET", "INSERTED 2 happy");
        assertThat(app.result("total")).containsExactly("30");
    }

    @ParameterizedTest
    @CsvSource({"pgoutput, whole", "wal2json, partition", "wal2json, attached"})
    void nameThatWasLentWhileRowsWaitedNeverGivesTheBorrowersCell(String source, String kind) {
        app.database.useSource(source);
        String columns = "create table bed (id int primary key, spare int, depth int, kept int)";
        app.database.execute(
                switch (kind) {
                    case "whole" -> columns;
                    case "partition" -> columns + " partition by hash (id); create table bed_0 partition of bed " + ALL;
                    default ->
                        columns + " partition by hash (id); create table bed_0 (kept int, depth int, spare int,"
                                + " id int not null); alter table bed attach partition bed_0 " + ALL;
                });
        declare("deep", "select id, depth from bed");
        declare("kept", "select id, kept from bed");
        app.start();
        app.stop();

        app.database.execute(
                "alter table bed rename depth to aside; alter table bed rename spare to depth",
                "insert into bed values (1, 666, 30, 1); update bed set kept = 2",
                "alter table bed drop depth; alter table bed rename aside to depth");
        app.start();
        app.write("insert into bed values (2, 40, 1)");

        assertThat(app.result("deep")).containsExactlyInAnyOrder("1 30", "2 40");
        assertThat(app.history("kept")).containsExactly("INSERTED 1 2", "INSERTED 2 1");
    }

    @Test
    void rowThatWaitedGetsNoNullForADefaultThatHasBeenDropped() {
        app.database.execute(TRIPS);
        declare("plants", "select id from plant");
        declare("trips", "select id from trip");
        app.start();
        app.stop();

        app.database.execute(
                "insert into plant values (2); insert into trip values (1, 1)",
                "alter table plant add zone int default 4; alter table trip add zone int default 5",
                "vacuum full plant",
                "alter table plant alter zone drop default; alter table trip alter zone drop default");
        declare("plants", "select id, zone from plant");
        declare("trips", "select id, zone from trip");
        app.start();
        app.write();

        assertThat(app.history("plants")).containsExactly("INSERTED 2 4");
        assertThat(app.history("trips")).containsExactly("INSERTED 1 5");
    }

    @Test
    void columnWhoseFormerNameIsInUseAgainIsNotTakenForANewOne() {
        declare("ids", "select id, height from plant");
        app.start();
        app.stop();
        app.database.execute(
                "insert into plant values (2, 20, 200)",
                "alter table plant rename height to former; alter table plant add height text");

        declare("ids", "select id, former from plant");
        app.start();
        app.write();

        assertThat(app.history("ids")).endsWith("INSERTED 2 20");
    }

    @Test
    void rowsThatAreInDurableStateGetTheDefaultOfANewColumn() {
        declare("first", "select * from plant order by id limit 5", "snapshot=true");
        app.start();
        app.write();
        app.stop();
        app.database.execute("alter table plant add zone int default 4");

        declare("zoned", "select id, zone from plant where zone = 4 order by id limit 5", "snapshot=true");
        app.start();
        app.write();

        assertThat(app.result("zoned")).containsExactly("1 4");
        assertThat(app.result("first")).containsExactly("1 10 100 sad 4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "wal2json"})
    void newPartitionIsCapturedLikeTheOthers(String source) {
        app.database.useSource(source);
        app.database.execute(TRIPS, "alter table trip replica identity full; insert into trip values (1, 1, 'open')");
        declare("open", "select id, yr from trip where state = 'open'");
        app.start();

        app.write("update trip set state = 'closed'");
        app.write("create table trip_2 partition of trip for values in (2); insert into trip values (2, 2, 'open')");
        app.write("update trip set state = 'closed'");
        app.write("create table trip_3 (like trip); alter table trip attach partition trip_3 for values in (3)");

        assertThat(app.history("open")).containsExactly("DELETED 1 1", "INSERTED 2 2", "DELETED 2 2");
        assertThat(app.inbox.failures).isEmpty();
    }

    @Test
    void partitionsThatComeOrGoWithRowsResetTheTablesReaders() {
        app.database.execute(TRIPS, "insert into trip values (1, 1, 'open')");
        declare("count", "select count(*) from trip");
        declare("plants", "select count(*) from plant");
        app.start();

        app.write("create table trip_2 (like trip); insert into trip_2 values (2, 2), (3, 2);"
                + " alter table trip attach partition trip_2 for values in (2)");
        assertThat(app.result("count")).containsExactly("3");
        app.write("truncate trip_1");
        assertThat(app.result("count")).containsExactly("2");
        app.write("alter table trip detach partition trip_2");
        assertThat(app.result("count")).containsExactly("0");

        app.stop();
        app.database.execute(
                "create table brief partition of trip for values in (9); insert into trip values (9, 9)",
                "drop table brief");
        app.start();
        app.write();
        assertThat(app.result("count")).containsExactly("0");
        assertThat(app.history("plants")).containsExactly("RESET", "INSERTED 1");
    }

    @Test
    void tableThatBecomesUnfitFailsOnlyItsReadersUntilItIsMended() {
        app.database.execute(TRIPS, "create table pot (id int primary key)");
        declare("plants", "select id from plant", "snapshot=true");
        declare("trips", "select id from trip", "snapshot=true", "scope=instance");
        declare("pots", "select id from pot", "scope=instance");
        app.start();
        try (Replica follower = new Replica(
                app.database,
                "rowcast.source.tables=plant",
                sql("far", "select id from pot"),
                option("far", "scope", "instance"))) {
            follower.sync();

            app.write(
                    "create table fern () inherits (plant); insert into fern (id) values (2);"
                            + " create unlogged table trip_2 partition of trip for values in (2)",
                    "insert into trip values (1, 2); insert into pot values (1)");

            eventually(() ->
                    assertThat(app.detail("failing")).isEqualTo("{plants=UNSUPPORTED_TABLE, trips=UNSUPPORTED_TABLE}"));
            eventually(() -> assertThat(app.inbox.failures)
                    .anyMatch(failure -> failure.message().contains("fern, which inherit from it")));
            assertThat(app.history("pots")).containsExactly("INSERTED 1");
            eventually(() -> assertThat(follower.history("far")).containsExactly("INSERTED 1"));
        }

        app.database.execute("drop table fern; insert into plant (id) values (3); alter table trip_2 set logged");

        eventually(() -> {
            assertEqualsDatabase("plants", "select id from plant");
            assertEqualsDatabase("trips", "select id from trip");
        });
        assertThat(app.history("pots")).containsExactly("INSERTED 1");
    }

    @Test
    void viewThatChangesConcernsOnlyItsReaders() {
        app.set("rowcast.reads.rules-interval=200ms");
        app.database.execute(
                "create table pot (id int primary key); insert into pot values (7)",
                "create view tall as select id from plant where height > 15");
        declare("viewed", "select id from tall", "snapshot=true", "allow-reread=true");
        declare("wide", "select id, width from plant", "scope=instance");
        app.start();

        app.write("create or replace view tall as select id from plant where width > 50 union select id from pot");
        assertThat(app.result("viewed")).containsExactlyInAnyOrder("1", "7");
        app.write("insert into pot values (8); insert into plant values (2, 1, 60)");
        assertThat(app.result("viewed")).containsExactlyInAnyOrder("1", "2", "7", "8");

        app.database.execute("drop view tall");
        eventually(() -> assertThat(app.detail("failing")).isEqualTo("{viewed=UNKNOWN_TABLE}"));
        app.write("alter table plant add note text", "insert into plant values (3, 30, 70)");
        assertThat(app.history("wide")).containsExactly("INSERTED 2 60", "INSERTED 3 70");

        app.database.execute("create view tall as select id from plant where height > 15");
        eventually(() -> assertThat(app.result("viewed")).containsExactly("3"));
    }

    @Test
    void feedGoesOnUnlessItsColumnsChange() {
        app.start("rowcast.source.tables=plant");
        Feeds feeds = app.application().getBean(Feeds.class);
        Feed wide = feeds.open(LiveQuery.sql("select id, width from plant"));
        Feed tall = feeds.open(LiveQuery.sql("select id, height from plant"));
        Feed whole = feeds.open(LiveQuery.sql("select * from plant"));

        app.write("alter table plant drop height", "insert into plant values (2, 200)");

        assertThat(wide.hasEnded()).isFalse();
        assertThat(wide.poll().batch().changes().get(0).row().get("width")).isEqualTo(200);
        assertThat(tall.poll().failure().message()).contains("height");
        assertThat(tall.hasEnded()).isTrue();
        assertThat(whole.hasEnded()).isTrue();
        app.stop();
        assertThat(wide.hasEnded()).isTrue();
    }

    @Test
    void followerLearnsOfChangesFromItsFeed() {
        declare("total", "select sum(height) from plant");
        app.start();
        try (Replica follower = new Replica(
                app.database,
                "rowcast.source.tables=plant",
                sql("wide", "select id, width from plant"),
                option("wide", "scope", "instance"),
                sql("tall", "select sum(height) from plant"),
                option("tall", "scope", "instance"))) {
            follower.sync();
            app.database.execute("alter table plant add zone int default 4, alter height type bigint using height * 2");
            Mirror<Row> zoned = new Mirror<>();
            follower.rowcast().subscribe(LiveQuery.sql("select zone from plant").withSnapshot(), zoned);
            app.write("insert into plant values (2, 1, 200, 'sad', 5)");

            assertThat(follower.history("wide")).containsExactly("INSERTED 2 200");
            assertThat(follower.inbox.of("tall").texts()).containsExactly("21");
            assertThat(zoned.texts()).containsExactly("4", "5");
            assertThat(app.result("total")).containsExactly("21");
        }
    }

    private void declare(String id, String query, String... options) {
        app.set(sql(id, query));
        Stream.of(options).map(each -> each.split("=", 2)).forEach(each -> app.set(option(id, each[0], each[1])));
    }

    private Mirror<Row> follow(String query) {
        Mirror<Row> mirror = new Mirror<>();
        app.rowcast().subscribe(LiveQuery.sql(query).withSnapshot(), mirror);
        return mirror;
    }

    private void assertEqualsDatabase(String id, String query) {
        assertThat(app.result(id)).as(id).containsExactlyInAnyOrderElementsOf(SchemaOracleTest.rows(app, query));
    }
}
