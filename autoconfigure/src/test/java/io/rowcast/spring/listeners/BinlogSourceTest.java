package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Row;
import io.rowcast.throwaway.mysql.Product;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Capture from the binary log of a real MySQL and a real MariaDB. */
class BinlogSourceTest {

    private static final String ITEMS = "create table Items (id integer primary key, n integer)";
    private static final String[] DECLARED = {
        Deployment.sql("items", "select id, n from Items"),
        Deployment.option("items", "snapshot", true),
        Deployment.sql("total", "select count(*), sum(n) from Items"),
        Deployment.sql("notes", "select id from notes")
    };

    private static final String KINDS = """
            create table kinds (id int primary key, seen datetime, fine datetime(6), stamp timestamp(3) null, day date,
                clock time(6), yr year, flag boolean, one bit(1), bits bit(12), tiny tinyint unsigned, medium mediumint unsigned,
                huge bigint unsigned, price decimal(30, 10), single float, wide double, latin varchar(9) character set latin1,
                padded char(5), body text, raw varbinary(9), fixed binary(4), size enum('s', 'm,l'), marks set('x', 'y'),
                doc json, preset int default 7) character set utf8mb4""";

    private static final List<String> VALUES = List.of("""
            '2025-03-09 02:30:00', '1000-01-01 00:00:00.000001', '2025-03-09 08:00:00.125', '1582-10-10', '23:59:59.999999',
            2155, 2, 1, b'100000000001', 255, 16777215, 18446744073709551615, 12345678901234567890.1, 0.1, 1e-300, 'é€',
            'a ', '😀', x'00ff', x'0100', 'm,l', 'x,y', '{"b": [1, 2.5, null], "a": "é"}', null""", """
            '0000-00-00', '0000-00-00', '0000-00-00', '0000-00-00', '00:00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '', '', '', '', '', 's',
            '', 'null', 0""", "null, ".repeat(23) + "null");

    private BinlogSite site;

    @AfterEach
    void stop() {
        if (site != null) {
            site.close();
        }
    }

    /** The JVM's zone skips the hour of the first row, and the session's is yet another. */
    @ParameterizedTest
    @EnumSource
    void theLogGivesEachValueAsASnapshotDoes(Product product) throws SQLException {
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
        try {
            site = new BinlogSite(product, "set sql_mode = ''", KINDS);
            insertKinds(0);
            site.start(
                    "rowcast.source.tables=kinds",
                    "spring.datasource.hikari.connection-init-sql=set time_zone = '+05:30'");
            Mirror<Row> all = site.follow("select * from kinds");
            Mirror<Row> visits = site.follow("select id, seen from kinds where seen = '2025-03-09 02:30:00'");

            insertKinds(VALUES.size());
            site.sync();

            List<List<Object>> rows =
                    all.rows().stream().map(BinlogSourceTest::cellsButId).toList();
            assertThat(rows.subList(VALUES.size(), rows.size())).isEqualTo(rows.subList(0, VALUES.size()));
            assertThat(visits.texts()).containsExactly("0 2025-03-09T02:30", "3 2025-03-09T02:30");
            assertThat(site.failures()).isEmpty();
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCascadeDeletesItsRowsOrTheStartNamesItsKey(Product product) throws SQLException {
        site = new BinlogSite(
                product,
                "create table album (id integer primary key)",
                "create table track (id integer primary key, album_id integer,"
                        + " constraint of_album foreign key (album_id) references album (id) on delete cascade)",
                "insert into album values (1)",
                "insert into track values (1, 1), (2, 1)");
        String tracks = Deployment.sql("tracks", "select id from track");
        if (product == Product.MARIADB) {
            assertThatThrownBy(() -> site.start(tracks)).hasStackTraceContaining("of_album");
            return;
        }
        site.start(tracks);

        site.write("delete from album");

        assertThat(site.inbox.of("tracks").history()).containsExactly("DELETED 1", "DELETED 2");
    }

    @ParameterizedTest
    @EnumSource
    void rowsThatWaitedAreReadByTheirOwnDefinitionAndARewriteResetsOnlyItsTable(Product product) throws SQLException {
        runOnce(product);

        site.execute(
                "insert into Items values (2, 20)",
                "alter table Items add column first_of_all integer first",
                "create table others (item integer, foreign key (item) references Items (id))",
                "insert into Items values (0, 3, 30)");
        site.administer("flush binary logs");
        site.execute("update Items set n = 11 where id = 1");
        start();

        assertThat(site.inbox.of("items").history())
                .containsExactly("RESET", "INSERTED 1 10", "INSERTED 2 20", "INSERTED 3 30", "UPDATED 1 11");
        assertThat(gaps()).isEmpty();

        site.execute(
                "update Items set n = 1000 where id = 3", "set sql_mode = ''", "alter table Items modify n tinyint");
        site.execute("insert into notes values (1)");

        Applications.eventually(() -> {
            assertThat(site.inbox.of("items").texts()).containsExactly("1 11", "2 20", "3 127");
            assertThat(site.inbox.of("total").texts()).containsExactly("3 158");
            assertThat(site.inbox.of("notes").history()).containsExactly("INSERTED 1");
            assertThat(gaps()).containsExactlyInAnyOrder("items GAP", "total GAP");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLostConnectionLosesNothingAndAPurgedLogIsAGap(Product product) throws SQLException {
        runOnce(product);
        start();

        site.jdbc()
                .queryForList(
                        "select id from information_schema.processlist where command like 'Binlog Dump%'", Long.class)
                .forEach(id -> site.execute("kill " + id));
        site.execute("insert into Items values (2, 20)");

        Applications.eventually(() -> assertThat(site.inbox.of("items").history())
                .containsExactly("RESET", "INSERTED 1 10", "INSERTED 2 20"));
        assertThat(gaps()).isEmpty();

        site.stop();
        site.execute("insert into Items values (3, 30)");
        site.administer("flush binary logs");
        // The server keeps a file until its last reader has gone.
        Applications.eventually(() -> {
            site.administer("purge binary logs before now() + interval 1 day");
            assertThat(site.jdbc().queryForList("show binary logs")).hasSize(1);
        });
        start();

        assertThat(site.inbox.of("total").texts()).containsExactly("3 60");
        Applications.eventually(() -> assertThat(site.failures())
                .hasSize(3)
                .allMatch(failure -> failure.message().contains("purged or reset")));
    }

    /** Each commit waits for a group, so one is always on its way. The user may lock no table. */
    @Test
    void readsAreExactOnAMySqlThatNeverPauses() throws Exception {
        site = new BinlogSite(Product.MYSQL, ITEMS, "insert into Items values (-1, 0), (-2, 0), (-3, 0), (-4, 0)");
        site.administer("revoke lock tables on %s.* from sa@localhost, sa@'127.0.0.1'"
                .formatted(site.jdbc().queryForObject("select database()", String.class)));
        AtomicInteger ids = new AtomicInteger();
        AtomicBoolean over = new AtomicBoolean();
        ExecutorService threads = Executors.newCachedThreadPool();
        site.administer("set global binlog_group_commit_sync_delay = 20000");
        List<Future<?>> writers = IntStream.rangeClosed(1, 4)
                .<Future<?>>mapToObj(own -> threads.submit(() -> {
                    try (Connection connection = site.connect();
                            Statement statement = connection.createStatement()) {
                        while (!over.get()) {
                            statement.execute("insert into Items values (" + ids.incrementAndGet() + ", 1)");
                            statement.execute("update Items set n = 1 - n where id = -" + own);
                        }
                    }
                    return null;
                }))
                .toList();
        List<Mirror<Row>> totals = new ArrayList<>();
        try {
            site.start(DECLARED[2]);
            for (int bound = 5; bound < 10; bound++) {
                totals.add(site.follow("select count(*), sum(n) from Items where id > ?", -bound));
            }
            totals.add(site.follow("select count(*), sum(n) from Items where soundex(id) is not null"));
        } finally {
            over.set(true);
            threads.shutdown();
            site.administer("set global binlog_group_commit_sync_delay = 0");
        }
        for (Future<?> writer : writers) {
            writer.get();
        }
        site.sync();

        String total = site.jdbc().queryForObject("select concat(count(*), ' ', sum(n)) from Items", String.class);
        assertThat(totals).allSatisfy(mirror -> assertThat(mirror.texts()).containsExactly(total));
        assertThat(site.inbox.of("total").texts()).containsExactly(total);
    }

    @ParameterizedTest
    @EnumSource
    void anXaTransactionCountsWhenItCommitsEvenAfterARestart(Product product) throws SQLException {
        runOnce(product);
        start();
        try (Connection late = site.connect()) {
            prepare(late, "late", "insert into Items values (2, 20)");
            try (Connection other = site.connect();
                    Statement statement = other.createStatement()) {
                prepare(other, "undone", "insert into Items values (3, 30)");
                statement.execute("xa rollback 'undone'");
                prepare(other, "done", "update Items set n = 11 where id = 1");
                statement.execute("xa commit 'done'");
            }
            site.execute(
                    "xa start 'one'", "insert into Items values (4, 40)", "xa end 'one'", "xa commit 'one' one phase");
            site.sync();
            assertThat(site.inbox.of("total").texts()).containsExactly("2 51");

            start();
            late.createStatement().execute("xa commit 'late'");
        }
        site.sync();

        assertThat(site.inbox.of("items").history())
                .containsExactly("RESET", "INSERTED 1 10", "UPDATED 1 11", "INSERTED 4 40", "INSERTED 2 20");
        assertThat(site.inbox.of("total").texts()).containsExactly("3 71");
        assertThat(gaps()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void rowsThatTheLogDoesNotTellAreAGap(Product product) throws SQLException {
        site = new BinlogSite(product, ITEMS, "create table plain (n integer) engine = MyISAM");
        try (Connection early = site.connect()) {
            prepare(early, "early", "insert into Items values (1, 10)");
            site.start(DECLARED[2]);
            site.sync();
            early.createStatement().execute("xa commit 'early'");
        }
        Applications.eventually(() -> {
            assertThat(gaps()).contains("total GAP");
            assertThat(site.inbox.of("total").texts()).containsExactly("1 10");
        });

        // MySQL refuses such a transaction while it has GTIDs.
        if (product == Product.MYSQL) {
            return;
        }
        site.execute("begin", "insert into Items values (2, 20)", "savepoint here", "insert into Items values (3, 30)");
        site.execute("insert into plain values (1)", "rollback to here", "commit", "insert into Items values (4, 40)");
        Applications.eventually(() -> assertThat(site.inbox.of("total").texts()).containsExactly("3 70"));
    }

    @Test
    void theLogIsReadOverTls() throws SQLException {
        site = new BinlogSite(Product.MYSQL, ITEMS);
        site.administer("""
                create user secure@'%' identified by 'p&w$d' require ssl; grant all on *.* to secure@'%'""");
        site.start(
                DECLARED[2],
                "spring.datasource.url=" + site.url().replace("DISABLED", "REQUIRED"),
                "spring.datasource.username=secure",
                "spring.datasource.password=p&w$d");

        site.write("insert into Items values (1, 10)");

        assertThat(site.inbox.of("total").texts()).containsExactly("1 10");
    }

    @Test
    void aStartThatCannotCaptureSaysWhy() throws SQLException {
        site = new BinlogSite(Product.MARIADB, ITEMS);
        String watch = "rowcast.source.tables=Items";

        site.administer("set global binlog_row_image = minimal");
        try {
            assertThatThrownBy(() -> site.start(watch)).hasStackTraceContaining("binlog_row_image='MINIMAL'");
        } finally {
            site.administer("set global binlog_row_image = full");
        }
        assertThatThrownBy(() -> site.start(watch, "rowcast.source.setup=verify"))
                .hasStackTraceContaining("create table if not exists rowcast_beat");
    }

    private void runOnce(Product product) throws SQLException {
        site = new BinlogSite(product, ITEMS, "create table notes (id integer primary key)");
        start();
        site.write("insert into Items values (1, 10)");
        site.stop();
    }

    private static void prepare(Connection connection, String xid, String write) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : List.of("xa start '%s'", write, "xa end '%s'", "xa prepare '%s'")) {
                statement.execute(sql.formatted(xid));
            }
        }
    }

    private void start() {
        site.start(DECLARED);
        site.sync();
    }

    private List<String> gaps() {
        return site.failures().stream()
                .map(failure -> failure.subscription() + " " + failure.code())
                .toList();
    }

    private void insertKinds(int firstId) {
        for (int i = 0; i < VALUES.size(); i++) {
            site.execute("insert into kinds values (" + (firstId + i) + ", " + VALUES.get(i) + ")");
        }
    }

    private static List<Object> cellsButId(Row row) {
        return IntStream.range(1, row.columns().size())
                .mapToObj(row::get)
                .map(cell -> cell instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : cell)
                .toList();
    }
}
