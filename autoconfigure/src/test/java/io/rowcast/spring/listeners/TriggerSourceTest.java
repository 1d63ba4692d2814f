package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.listeners.TriggerSite.Product;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** What triggers record on H2 and SQLite, and what gets past them. */
class TriggerSourceTest {

    private static final String ITEMS =
            "create table items (id integer primary key, name varchar(20) unique, n integer)";
    private static final String WATCH = "rowcast.source.tables=items";
    private static final String ALL = "select id, name, n from items";

    @TempDir
    private Path folder;

    private TriggerSite site;

    @AfterEach
    void stop() {
        site.close();
    }

    private Mirror<Row> followItems(Product product, String... sql) throws SQLException {
        site = new TriggerSite(product, folder, ITEMS, "insert into items values (1, 'a', 0), (2, 'b', 0)");
        site.execute(sql);
        site.start(WATCH);
        return site.follow(ALL);
    }

    /** What follows the snapshot of the first two rows. */
    private static List<String> changes(Mirror<Row> mirror) {
        List<String> history = mirror.history();
        assertThat(mirror.rows()).isNotNull();
        return history.subList(3, history.size());
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionArrivesAsItsNetChangesAndLeavesNothingBehind(Product product) throws SQLException {
        Mirror<Row> items = followItems(product);

        site.execute("begin", "delete from items", "rollback");
        site.write(
                "delete from items where id = 1",
                "insert into items values (10, 'x', 0), (9, 'y', 0), (8, 'z', 0)",
                "update items set n = n + 1",
                "delete from items where id = 8");

        assertThat(changes(items))
                .containsExactly("DELETED 1 a 0", "INSERTED 10 x 1", "INSERTED 9 y 1", "UPDATED 2 b 1");
        Applications.eventually(() -> assertThat(site.jdbc().queryForList("select id from " + site.own("changes")))
                .isEmpty());
        site.stop();
        assertThat(site.triggers()).isEmpty();
    }

    @Test
    void aTransactionThatWritesFirstAndCommitsLastIsNotPassedOver() throws SQLException {
        Mirror<Row> items = followItems(Product.H2);
        try (Connection slow = site.connect()) {
            slow.setAutoCommit(false);
            slow.createStatement().execute("insert into items values (3, 'slow', 5)");
            site.write("insert into items values (4, 'quick', 7)");
            slow.createStatement().execute("update items set n = 1 where id = 1");
            Mirror<Row> total = site.follow("select sum(n) from items");
            site.write("update items set n = 8 where id = 4");
            assertThat(total.texts()).containsExactly("8");

            slow.commit();
            site.sync();

            assertThat(total.texts()).containsExactly("14");
        }
        assertThat(changes(items))
                .containsExactly("INSERTED 4 quick 7", "UPDATED 4 quick 8", "INSERTED 3 slow 5", "UPDATED 1 a 1");
    }

    @Test
    void oneStatementMayGiveARowTheKeyThatAnotherLeaves() throws SQLException {
        Mirror<Row> items = followItems(Product.H2);

        site.write("update items set id = id + 1");

        assertThat(changes(items)).containsExactly("DELETED 1 a 0", "UPDATED 2 a 0", "INSERTED 3 b 0");
    }

    @Test
    void theApplicationsOwnTriggerMayChangeTheRowFirst() throws SQLException {
        Mirror<Row> items = followItems(Product.SQLITE);

        site.execute("create trigger stamp after insert on items begin update items set n = 7 where id = new.id; end");
        site.write("insert into items values (3, 'c', 0)", "replace into items values (1, 'd', 0)");

        assertThat(changes(items)).containsExactly("INSERTED 3 c 7", "UPDATED 1 d 7");
    }

    @ParameterizedTest
    @EnumSource
    void aCascadeDeletesItsRows(Product product) throws SQLException {
        site = new TriggerSite(
                product,
                folder,
                "create table album (id integer primary key)",
                "create table track (id integer primary key, album_id integer references album on delete cascade)",
                "insert into album values (1)",
                "insert into track values (1, 1), (2, 1)");
        site.start("rowcast.source.tables=track");
        Mirror<Row> tracks = site.follow("select id from track");

        site.write("delete from album");

        assertThat(changes(tracks)).containsExactly("DELETED 1", "DELETED 2");
    }

    @ParameterizedTest
    @EnumSource
    void aLocalTimeThatTheJvmsZoneSkipsIsTheSameInSnapshotAndStream(Product product) throws SQLException {
        TimeZone zone = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
        try {
            site = new TriggerSite(product, folder, "create table visit (id integer primary key, seen timestamp)");
            if (product == Product.H2) {
                site.execute("set time zone '+05:30'");
            }
            site.execute("insert into visit values (1, '2025-03-09 02:30:00')");
            site.start("rowcast.source.tables=visit");
            Mirror<Row> visits = site.follow("select id, seen from visit where seen = '2025-03-09 02:30:00'");

            site.write("insert into visit values (2, '2025-03-09 02:30:00'), (3, '2025-03-09 03:30:00')");

            String seen = product == Product.H2 ? "2025-03-09T02:30" : "2025-03-09 02:30:00";
            assertThat(visits.texts()).containsExactly("1 " + seen, "2 " + seen);
        } finally {
            TimeZone.setDefault(zone);
        }
    }

    @Test
    void eachOfH2sTypesIsTheSameFromAReadATriggerAndAMendedTruncation() throws SQLException {
        String insert = """
                insert into kinds (id, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, hidden) values
                (1, true, -1, 2, 9007199254740993, 1.50, 0.1, cast('NaN' as double), 1e-40, 'x', U&'\\+01F600\\0000,', 'clob',
                X'00ff', X'01', date '0001-01-01', time '23:59:59.999999999', time with time zone '01:02:03+05:30',
                timestamp '2025-03-09 02:30:00', timestamp with time zone '2025-03-09 02:30:00+05:30',
                '0a0b0c0d-0000-4000-8000-000000000001', 'sad', json '{"a":[1.0]}', array[date '2025-01-02', null], 7)""";
        site = new TriggerSite(Product.H2, folder, """
                create table kinds (hidden integer invisible, id integer primary key, a boolean, b tinyint, c smallint,
                d bigint, e numeric(5, 2), f real, g double precision, h decfloat, i char(3), j varchar, k clob,
                l varbinary, m blob, n date, o time(9), p time with time zone, q timestamp, r timestamp with time zone,
                s uuid, t enum('glad', 'sad'), u json, v date array, w interval day to second default interval '1 2' day to hour)
                """, insert);
        site.start("rowcast.source.tables=kinds");
        Mirror<Row> kinds = site.follow("select * from kinds");
        Object[] read = cells(kinds);

        site.write("delete from kinds");
        site.write(insert);
        assertThat(cells(kinds)).isEqualTo(read).doesNotContainNull();

        site.execute("truncate table kinds", insert);
        site.sync();
        assertThat(cells(kinds)).isEqualTo(read);
    }

    @Test
    void eachOfSqlitesValuesArrivesExactly() throws SQLException {
        site = new TriggerSite(Product.SQLITE, folder, "create table cells (id integer primary key, cell)");
        site.start("rowcast.source.tables=cells");
        Mirror<Row> cells = site.follow("select cell from cells");
        List<Object> values = new ArrayList<>(List.of(
                Long.MIN_VALUE,
                1.0,
                Double.MIN_VALUE,
                Double.MAX_VALUE,
                Double.NEGATIVE_INFINITY,
                "",
                "1",
                "a,\0'é😀"));
        values.addAll(List.of(new byte[0], new byte[] {0, -1}));
        new Random(1)
                .longs(2000)
                .mapToDouble(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .forEach(values::add);

        site.execute("begin immediate");
        values.forEach(value -> site.jdbc().update("insert into cells (cell) values (?)", value));
        site.execute("commit");
        site.sync();

        assertThat(cells.rows().stream().map(row -> row.get(0)).toArray()).isEqualTo(values.toArray());
    }

    private static Object[] cells(Mirror<Row> oneRow) {
        assertThat(oneRow.rows()).hasSize(1);
        Row row = oneRow.rows().get(0);
        return row.columns().stream().map(row::get).toArray();
    }

    @Test
    void h2sTruncateIsFoundAndWhatFollowsItIsKept() throws SQLException {
        Mirror<Row> items = followItems(Product.H2);
        Mirror<Row> count = site.follow("select count(*) from items");

        site.execute("truncate table items", "insert into items values (1, 'a', 0), (2, 'new', 1)");
        site.sync();

        assertThat(items.texts()).containsExactly("1 a 0", "2 new 1");
        assertThat(items.changes()).extracting(Change::cause).contains(Change.Cause.TRUNCATE);

        site.execute("truncate table items");
        Applications.eventually(() -> assertThat(count.texts()).containsExactly("0"));
        assertThat(site.failures()).isEmpty();
    }

    @Test
    void sqlitesReplaceDeletesTheRowsInItsWay() throws SQLException {
        Mirror<Row> items = followItems(Product.SQLITE);

        site.write("insert or ignore into items values (1, 'b', 9)");
        site.write("replace into items values (1, 'a', 0)");
        site.write("replace into items values (1, 'b', 5)");
        site.write("insert into items values (3, 'c', 0)");
        site.write("update or replace items set name = 'b' where id = 3");

        assertThat(changes(items))
                .containsExactly("DELETED 2 b 0", "UPDATED 1 b 5", "INSERTED 3 c 0", "DELETED 1 b 5", "UPDATED 3 b 0");
    }

    @Test
    void rowsThatSqliteChangesWithoutATriggerAreFoundByTheirCount() throws SQLException {
        Mirror<Row> items = followItems(Product.SQLITE);

        // RAISE(IGNORE) keeps the row, and skips the triggers that would have fired next.
        site.execute("create temp trigger hide after insert on items begin select raise(ignore); end");
        site.write("insert into items values (3, 'c', 0)");

        Applications.eventually(() -> assertThat(items.texts()).containsExactly("1 a 0", "2 b 0", "3 c 0"));
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatIsAlteredOrCreatedAgainIsReadAfresh(Product product) throws SQLException {
        Mirror<Row> items = followItems(product);

        site.execute("alter table items add column more integer", "insert into items values (3, 'c', 0, 0)");
        Applications.eventually(() -> assertThat(items.texts()).containsExactly("1 a 0", "2 b 0", "3 c 0"));

        site.execute("drop table items", ITEMS, "insert into items values (4, 'd', 0)");
        Applications.eventually(() -> assertThat(items.texts()).containsExactly("4 d 0"));

        site.execute("drop trigger \"" + site.triggers().get(0) + "\"", "update items set n = 1");
        Applications.eventually(() -> assertThat(items.texts()).containsExactly("4 d 1"));

        site.execute("update items set n = 2");
        Applications.eventually(() -> assertThat(items.texts()).containsExactly("4 d 2"));
    }

    @ParameterizedTest
    @EnumSource
    void aLargeTransactionIsNettedByKey(Product product) throws SQLException {
        Mirror<Row> items = followItems(product);

        site.write(
                "insert into items with recursive s (i) as (select 3 union all select i + 1 from s where i < 4000)"
                        + " select i, null, 0 from s",
                "update items set n = 1 where id > 1",
                "delete from items where id = 1 or id > 3");

        assertThat(changes(items)).containsExactly("DELETED 1 a 0", "UPDATED 2 b 1", "INSERTED 3 null 1");
    }

    @Test
    void aStartWaitsForThoseWhoHaveWrittenWithoutTheTrigger() throws SQLException {
        site = new TriggerSite(Product.H2, folder, ITEMS, "insert into items values (1, 'a', 0)");
        try (Connection open = site.connect()) {
            open.setAutoCommit(false);
            open.createStatement().execute("update items set n = 1");

            assertRefused(
                    "still open", WATCH, "rowcast.source.setup-timeout=100ms", "rowcast.source.lock-timeout=50ms");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSecondApplicationNeedsANameOfItsOwn(Product product) throws SQLException {
        Mirror<Row> items = followItems(product);
        Supplier<SpringApplicationBuilder> second =
                () -> TriggerSite.application(site.url()).properties(WATCH, "rowcast.source.setup-timeout=1s");

        assertThatThrownBy(() -> second.get().run()).rootCause().hasMessageContaining("Another running application");
        second.get().properties("rowcast.source.name=second").run().close();
        TriggerSite.application(site.url()).run().close();

        site.write("delete from items where id = 1");
        assertThat(changes(items)).containsExactly("DELETED 1 a 0");
    }

    @Test
    void whatCannotWorkIsRefusedWithItsRemedy() throws SQLException {
        site = new TriggerSite(Product.H2, folder, ITEMS, "create table odd (id integer primary key, pair row(a int))");
        assertRefused("setup=auto", WATCH, "rowcast.source.setup=verify");
        assertRefused("column PAIR has the type ROW", "rowcast.source.tables=odd");
        assertRefused("Give it a name", WATCH, "spring.datasource.url=jdbc:h2:mem:");
        assertRefused("Name a file", WATCH, "spring.datasource.url=jdbc:sqlite::memory:");
        assertRefused(
                "transaction_mode=IMMEDIATE", WATCH, "spring.datasource.url=jdbc:sqlite:" + folder.resolve("a.db"));
        site.execute("create user clerk password ''");
        assertRefused("ADMIN TRUE", WATCH, "spring.datasource.username=clerk");
        assertThat(site.triggers()).isEmpty();
    }

    private void assertRefused(String remedy, String... properties) {
        assertThatThrownBy(() -> site.start(properties)).cause().hasMessageContaining(remedy);
    }
}
