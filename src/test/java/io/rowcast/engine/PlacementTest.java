package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A snapshot that is started between two of some transactions tells by their rows which of them it sees. */
class PlacementTest {

    private final List<String> statements = new ArrayList<>();
    private final List<Transaction> transactions = new ArrayList<>();
    private ThrowawayMySql server;
    private String database;
    private Connection connection;
    private Catalog catalog;

    @AfterEach
    void close() throws SQLException {
        if (connection != null) {
            connection.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint unsigned                  | 18446744073709551615    | 1
            varchar(9)                       | a                       | A
            varchar(9) character set latin1  | é                       | €
            decimal(9, 2)                    | 1.50                    | 2.00
            float                            | 1.1234567               | 1.1234568
            datetime(3)                      | 2025-03-09 02:30:00.001 | 2025-03-09 02:30:00.002
            timestamp                        | 2025-03-09 02:30:00     | 2025-03-09 02:30:01
            enum('z', 'a')                   | z                       | a
            """)
    void everyPlaceIsFound(String type, String one, String other) throws SQLException {
        Table t = open("create table t (k " + type + " primary key, v " + type + ")")
                .table("t");
        log("insert into t values ('%s', null)".formatted(one), t.insert(one, null));
        log("update t set v = '%s'".formatted(one), t.update(row(one, null), row(one, one)));
        log("update t set v = '%s'".formatted(other), t.update(row(one, one), row(one, other)));
        log("update t set k = '%s'".formatted(other), t.update(row(one, other), row(other, other)));

        assertThat(places(null)).containsExactly(0, 1, 2, 3, 4);
    }

    @Test
    void ofPlacesWithTheSameRowsTheFirstWillDo() throws SQLException {
        Table t = open("create table t (k int primary key, v int)").table("t");
        log("insert into t values (1, 1)", t.insert(1, 1));
        log("update t set v = 2", t.update(row(1, 1), row(1, 2)));
        log("update t set v = 1", t.update(row(1, 2), row(1, 1)));
        log("delete from t", t.delete(1, 1));

        assertThat(places(null)).containsExactly(0, 1, 2, 1, 0);
    }

    @Test
    void rowsWithoutAKeyArePlacedOnlyByTheirNeighbours() throws SQLException {
        Table t = open("create table t (k int primary key); create table bag (n int)")
                .table("t");
        Table bag = catalog.table("bag");
        log("insert into t values (1); insert into bag values (1)", t.insert(1), bag.insert(1));
        log("insert into t values (2)", t.insert(2));
        log("insert into bag values (1)", bag.insert(1));

        assertThat(places(bag)).containsExactly(0, 1, -1, -1);
        server.execute(database, "delete from t");
        assertThat(places(t)).containsExactly(0, 1, 2, 2);
    }

    @Test
    void aRowThatNoTransactionExplainsPlacesNothing() throws SQLException {
        Table t = open("create table t (k int primary key, v int); insert into t values (1, 7)")
                .table("t");
        log("update t set v = 8", t.update(row(1, 1), row(1, 2)));

        assertThat(places(null)).containsExactly(-1, -1);
    }

    @Test
    void aTailHasWhatLiesBetweenItsEndsOrNothing() throws InterruptedException {
        RowChange change =
                Catalog.fromDdl("mysql", "create table t (k int)").table("t").insert(1);
        LogTail tail = new LogTail();
        tail.startAfter("1/2");
        give(tail, "1/2", 30_000, change);
        give(tail, "1/3", 2, change);
        tail.change(change);
        tail.transactionEnded();
        give(tail, "1/4", 1, change);
        tail.endAt("1/4");
        assertThat(tail.await(Duration.ZERO)).isNull();
        give(tail, "1/5", 30_000, change);
        assertThat(tail.await(Duration.ZERO))
                .extracting(transaction -> transaction.position() + " " + transaction.changes().length)
                .containsExactly("1/3 2", "1/4 1");

        LogTail tooSmall = new LogTail();
        tooSmall.startAfter("1/1");
        tooSmall.endAt("1/2");
        give(tooSmall, "1/2", 30_000, change);
        give(tooSmall, "1/3", 0, change);
        assertThat(tooSmall.await(Duration.ZERO)).isNull();
    }

    private static void give(LogTail tail, String position, int count, RowChange change) {
        for (int i = 0; i < count; i++) {
            tail.change(change);
        }
        tail.commit(position);
        tail.transactionEnded();
    }

    private Catalog open(String schema) throws SQLException {
        assumeTrue(Product.MYSQL.isExpected(), "MySQL is not installed");
        server = ThrowawayMySql.shared(Product.MYSQL);
        database = server.createDatabase();
        server.execute(database, schema);
        connection = server.connect(database);
        catalog = Catalog.read(connection);
        return catalog;
    }

    private void log(String sql, RowChange... changes) {
        statements.add(sql);
        transactions.add(Transaction.of("1/" + (transactions.size() + 1), changes));
    }

    /** What a snapshot is found to see before each transaction, which commits before the look-up, and after the last. */
    private List<Integer> places(@Nullable Table only) throws SQLException {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register(Request.of("q", Query.of("select * from t")).withSnapshot());
        RowVersions versions = new RowVersions(((FencedRead) engine.nextRead()).reads, transactions);
        ReadSession session = catalog.dialect().reads().open(catalog.schema(), connection, Duration.ofMinutes(1));
        List<Integer> places = new ArrayList<>();
        for (int done = 0; done <= statements.size(); done++) {
            ReadSession.Probe snapshot = session.startSnapshot();
            if (done < statements.size()) {
                server.execute(database, statements.get(done));
            }
            places.add(versions.seenBy(snapshot, only));
        }
        return places;
    }

    private static @Nullable Object[] row(@Nullable Object... cells) {
        return cells;
    }
}
