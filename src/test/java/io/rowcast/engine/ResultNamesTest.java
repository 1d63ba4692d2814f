package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Where names are found in any case, a result's columns still have the database's spelling. */
class ResultNamesTest {

    private static final List<String> SCHEMA = List.of(
            "create table Orders (OrderId integer primary key, netTotal integer, `Odd Name` integer)",
            "create table Items (ItemId integer primary key, OrderId integer)",
            "create view Totals as select netTotal as GrossTotal from Orders");

    private static final List<String> KEPT = List.of(
            "select * from Orders",
            "select orderid, NETTOTAL, o.NetTotal, `odd name`, (nettotal) from Orders o",
            "select OrderId as MyId, netTotal Net, netTotal as `A b` from Orders where NETTOTAL > 1",
            "select netTotal*2, o.*, ABS( netTotal ) ,netTotal + OrderId, 'Abc', 1.50 from Orders o",
            "select COUNT(*), Sum(netTotal) from Orders",
            "select netTotal as \"Grand Total\", cast(OrderId as char) from Orders",
            "select distinct netTotal  -  1 from Orders",
            "select case when netTotal > 1 then 1 end, max(OrderId) as Top from Orders group by 1",
            "select * from Orders join Items using (OrderId)",
            "select * from (select netTotal as Net, OrderId from Orders) q",
            "with w as (select netTotal Net from Orders) select * from w;");

    private static final List<String> READ_AGAIN =
            List.of("select OrderId as MyId, 1+1 from Orders union select 1, 2", "select * from Totals");

    @ParameterizedTest
    @EnumSource
    void onMySql(Product product) throws SQLException {
        assumeTrue(product.isExpected(), product + " is not installed");
        ThrowawayMySql server = ThrowawayMySql.shared(product);
        try (Connection connection = server.connect(server.createDatabase())) {
            compare(connection);
        }
    }

    @Test
    void onSqlite() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:")) {
            compare(connection);
        }
    }

    @Test
    void queriesThatDifferOnlyInSpellingKeepTheirOwn() {
        Catalog catalog = Catalog.fromDdl("mysql", SCHEMA.get(0));
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("a", Query.of("select OrderId, netTotal from Orders"));
        engine.register("b", Query.of("select OrderId, NETTOTAL from Orders"));

        List<Change<Row>> changes =
                engine.dispatch(Transaction.of("0/1", catalog.table("orders").insert(1, 2, 3))).batches().stream()
                        .map(batch -> batch.changes().get(0))
                        .toList();

        assertThat(changes)
                .extracting(change -> change.key() + " " + change.row())
                .containsExactlyInAnyOrder(
                        "{OrderId=1} {OrderId=1, netTotal=2}", "{OrderId=1} {OrderId=1, NETTOTAL=2}");
    }

    private static void compare(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String ddl : SCHEMA) {
                statement.execute(ddl);
            }
        }
        Catalog catalog = Catalog.read(connection);
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        JdbcReader reader = new JdbcReader(catalog, connection, Duration.ofMinutes(1));
        for (String sql : KEPT) {
            assertThat(engine.describe(Request.of("q", Query.of(sql)).withReads())
                            .columns())
                    .as(sql)
                    .extracting(Column::name)
                    .isEqualTo(labels(connection, sql));
        }
        for (List<String> queries : List.of(KEPT, READ_AGAIN)) {
            for (String sql : queries) {
                assertThat(reader.inspect(Query.of(sql)).plan().names()).as(sql).isEqualTo(labels(connection, sql));
            }
        }
    }

    private static List<String> labels(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            ResultSetMetaData columns = statement.executeQuery(sql).getMetaData();
            List<String> labels = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                labels.add(columns.getColumnLabel(i));
            }
            return labels;
        }
    }
}
