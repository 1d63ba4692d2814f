package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Caller;
import io.rowcast.Tier;
import io.rowcast.internal.dialect.ReadSession;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Chosen queries: the tier of each, and that it follows H2 in that tier. */
class H2QueriesTest {

    private static final String SHOP = """
            create table orders (id bigint primary key, name varchar(20), total numeric(38, 2), status enum('NEW', 'PAID'),
              placed timestamp(6), fine timestamp(9), code varchar_ignorecase(5), qty int, flag char(1));
            create view paid as select id, total from orders where status = 'PAID';
            create sequence numbers;
            insert into orders values (1, 'Ann', 10.5, 'NEW', '2024-01-31 10:00', '2024-01-31 10:00', 'Ab', 3, 'Y'),
              (2, 'bob', 7, 'PAID', null, null, 'aB', null, 'N')
            """;

    private static final List<Query> WRITES = List.of(
            Query.of("insert into orders values (3, 'ann', -1, 'PAID', '2024-02-01', '2024-02-01', 'c', 4, 'Y')"),
            Query.of("update orders set name = 'Bob', total = 8, qty = 1 where id = 2"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            MATCH  | select o1_0.id,o1_0.name from orders o1_0 where lower(o1_0.name) like 'a%' escape '' and o1_0.status='PAID'
            MATCH  | select "ID", `name` from "PUBLIC".orders where flag in ('Y', 'N') // a comment
            MATCH  | select id, (total/cast(3 as integer)), 7/2, -7%2, fine, code from orders where name <> U&'\\00e9'
            MATCH  | select id from orders where dateadd(day, 1, placed) > timestamp '2024-02-01 09:00:00'
            FOLD   | select status, count(o.id), sum(total), avg(cast(qty as float(53))), avg(total) from orders o group by status
            FOLD   | select status as s, count(*) as n from orders group by s having n > 0
            RETAIN | select id from orders order by qty offset 1 rows fetch first 1 rows only
            RETAIN | select max(total), count(distinct name) from orders
            REREAD | select * from paid
            REREAD | select id from orders where code = 'AB'
            REREAD | select id from orders where fine > '2024-01-31'
            REREAD | select top 1 id from orders order by total
            REREAD | select id from orders where name regexp '^A'
            REREAD | select id from orders qualify row_number() over (order by id) = 1
            REREAD | select id from orders minus select id from paid
            REREAD | select id, _rowid_ from orders
            REREAD | select id, placed + interval '1' day from orders
            REREAD | select id, convert(total, int) from orders
            REREAD | select id from orders where placed < now() and placed < dateadd(day, -1, current_timestamp)
            REREAD | select listagg(name, ',') within group (order by id) from orders
            REREAD | select lower(name) as name, count(*) from orders group by name
            REREAD | select id from orders where qty
            REREAD | select id from orders where name = 'A' 'nn'
            REREAD | with big as (select * from orders where total > 7) select id from big union select 9 from dual
            """)
    void aQueryHasItsTierAndFollowsH2(Tier tier, String sql) throws SQLException {
        assertThat(followed("", Query.of(sql))).isEqualTo(tier);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            MATCH  | ;MODE=STRICT                          | select id from orders where name > 'a'
            MATCH  | ;DATABASE_TO_LOWER=TRUE               | select ID, "name" from Orders
            MATCH  | ;DATABASE_TO_UPPER=FALSE              | SELECT id, LOWER(name) FROM orders
            RETAIN | ;DEFAULT_NULL_ORDERING=LAST           | select id from orders order by placed desc limit 1
            RETAIN | ;DEFAULT_NULL_ORDERING=FIRST          | select id from orders order by placed desc limit 1
            MATCH  | ;MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE | select id, greatest(qty, 2), cast(total as numeric) from orders
            FOLD   | ;MODE=MySQL;DATABASE_TO_LOWER=TRUE    | select name, count(*) from orders group by 1
            REREAD | ;MODE=MySQL                           | select id from orders where (qty > 1) = 1
            REREAD | ;MODE=Oracle                          | select id from orders where name <> 'x'
            REREAD | ;MODE=MySQL;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE | select Id from ORDERS
            REREAD | ;IGNORECASE=TRUE                      | select id from orders where name = 'ANN'
            REREAD | ;COLLATION=ENGLISH STRENGTH PRIMARY   | select id from orders where name = 'ANN'
            MATCH  | ;COLLATION=ENGLISH STRENGTH PRIMARY   | select id, name from orders where total > 7
            """)
    void theDatabasesSettingsCount(Tier tier, String settings, String sql) throws SQLException {
        assertThat(followed(settings, Query.of(sql))).isEqualTo(tier);
    }

    @Test
    void windowsThatExpireFoldTheirExtremes() throws SQLException {
        String url = H2Oracle.url("");
        try (Connection connection = H2Oracle.open(url, SHOP);
                Connection reading = DriverManager.getConnection(url)) {
            JdbcDifferential run = new JdbcDifferential(connection, reading, new H2Oracle());
            String aggregates = "min(total), max(name), sum(total), count(distinct qty), max(placed), count(*)";

            assertThat(run.followDaily(aggregates, "placed")).isEqualTo(Tier.FOLD);
            run.commit(List.of(Query.of("update orders set placed = '2024-01-31 11:00' where id = 2")));
            run.commit(WRITES);
            assertThat(run.compared()).isEqualTo(3);
        }
    }

    @Test
    void bindsOfEachKindReachTheDatabaseAsTheyAre() throws SQLException {
        assertThat(followed(
                        "",
                        Query.of(
                                "select id from orders where total > ? and status = ? and (? is null or name <> ?) order by id limit ?",
                                new BigDecimal("7.005"),
                                "PAID",
                                null,
                                "'",
                                5)))
                .isEqualTo(Tier.RETAIN);
        assertThat(followed("", Query.of("select id from orders where total = any(?)", (Object)
                        new BigDecimal[] {new BigDecimal("10.5")})))
                .isEqualTo(Tier.MATCH);
        assertThat(followed(
                        "",
                        Query.of(
                                "select id from orders where placed + cast(? as interval hour) > '2024-01-31 11:00'",
                                Duration.ofHours(2))))
                .isEqualTo(Tier.REREAD);
    }

    @Test
    void columnsAreNamedAsH2NamesThem() throws SQLException {
        String sql =
                "select o.status, count(*), sum(total), count(distinct o.qty) + 1, max(id) as \"Top\" from orders o group by o.status";
        try (Connection h2 = H2Oracle.open(H2Oracle.url(""), SHOP)) {
            Catalog catalog = Catalog.read(h2);
            List<String> ours = new SubscriptionEngine(catalog)
                    .describe(Query.of(sql)).columns().stream()
                            .map(Column::name)
                            .toList();

            assertThat(ours).containsExactly("STATUS", "COUNT(*)", "SUM(TOTAL)", "COUNT(DISTINCT O.QTY) + 1", "Top");
            assertThat(new JdbcReader(catalog, h2, Duration.ofMinutes(1))
                            .inspect(Query.of(sql))
                            .plan()
                            .names())
                    .isEqualTo(ours);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select * from orders for update                        | locks rows
            select next value for numbers from orders              | changes a table or a sequence
            select nextval('numbers') from orders                  | calls nextval
            select * from old table (delete from orders)           | changes a table
            select * from information_schema.sessions              | a system or temporary table
            select nothing from orders                             | UNKNOWN_COLUMN
            select sum(name) from orders                           | TYPE_MISMATCH
            """)
    void whatDoesMoreThanReadTablesIsRefused(String sql, String cause) throws SQLException {
        try (Connection h2 = H2Oracle.open(H2Oracle.url(""), SHOP)) {
            JdbcReader reader = new JdbcReader(Catalog.read(h2), h2, Duration.ofMinutes(1));

            assertThatThrownBy(() -> reader.inspect(Query.of(sql))).hasMessageContaining(cause);
        }
    }

    @Test
    void rolesAndSqlFromClientsAreRefused() throws SQLException {
        try (Connection h2 = H2Oracle.open(H2Oracle.url(""), SHOP)) {
            Catalog catalog = Catalog.read(h2);
            JdbcReader reader = new JdbcReader(catalog, h2, Duration.ofMinutes(1));
            Query query = Query.of("select id from orders");
            Request asRole = Request.of("q", query).as(Caller.of("clerk"), reader.accessRules());

            assertThatThrownBy(() -> new SubscriptionEngine(catalog).register(asRole))
                    .hasMessageContaining("ACCESS_DENIED");
            assertThatThrownBy(() -> reader.checkRole("clerk")).hasMessageContaining("no roles or row security on H2");
            assertThatThrownBy(() -> reader.checkUntrusted(query, catalog.tables()))
                    .hasMessageContaining("NOT_ALLOWED");
        }
    }

    @Test
    void aViewCannotHideATableFromItsReadRule() throws SQLException {
        try (Connection h2 = H2Oracle.open(H2Oracle.url(""), SHOP)) {
            Catalog catalog = Catalog.read(h2);
            JdbcReader reader = new JdbcReader(catalog, h2, Duration.ofMinutes(1));
            AccessRules rules = reader.accessRules()
                    .withRule(catalog.table("orders"), caller -> Query.of("select 1 from orders where name = 'Ann'"));
            Caller caller = new Caller(null, Map.of("app.user", "ann"));

            assertThat(reader.inspect(
                            Request.of("q", Query.of("select id from orders")).as(caller, rules)))
                    .isNotNull();
            assertThatThrownBy(() -> reader.inspect(
                            Request.of("q", Query.of("select id from paid")).as(caller, rules)))
                    .hasMessageContaining("ACCESS_DENIED")
                    .hasMessageContaining("through a view");
        }
    }

    @Test
    void aReadsErrorShowsNoValue() throws SQLException {
        try (Connection h2 = H2Oracle.open(H2Oracle.url(""), SHOP)) {
            Catalog catalog = Catalog.read(h2);
            ReadSession session = catalog.dialect().reads().open(catalog.schema(), h2, Duration.ofMinutes(1));

            assertThatThrownBy(() -> session.read(
                            "select cast(name as int) from orders", List.of(), true, view -> true, row -> true))
                    .hasMessageContaining("EVALUATION_FAILED: Data conversion error")
                    .hasMessageNotContaining("Ann");
        }
    }

    private static Tier followed(String settings, Query query) throws SQLException {
        String url = H2Oracle.url(settings);
        try (Connection connection =
                        H2Oracle.open(url, settings.contains("MODE") ? SHOP.replace("_ignorecase", "") : SHOP);
                Connection reading = DriverManager.getConnection(url)) {
            JdbcDifferential run = new JdbcDifferential(connection, reading, new H2Oracle());
            Tier tier = run.follow(query);
            run.commit(run.catalog().table("orders").definition().inexactReason() == null ? WRITES : List.of());
            assertThat(run.compared()).as("results with rows").isPositive();
            return tier;
        }
    }
}
