package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.internal.dialect.sqlite.value.Literals;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.totals.Totals;
import io.rowcast.internal.totals.TotalsLayout;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Known answers. Each is asked of the engine and of SQLite. */
class SqliteSemanticsTest {

    private static final String SHOP = """
            create table one (id integer primary key, flag boolean, i int, s text, b, c text collate nocase);
            create table user (id integer primary key, name varchar(255) collate nocase, position int, born date);
            create table orders (id bigint not null, user_id bigint, status varchar(255), total numeric(38, 2),
                placed timestamp, primary key (id));
            create view large as select id, total from orders where total > 10;
            insert into one values (1, 5, 10, '10', '10', 'a');
            insert into user values (1, 'Ann', 1, '1990-01-31'), (2, 'bob', null, null);
            insert into orders values (1, 1, 'PAID', 12.5, 1700000000000), (2, 1, 'OPEN', 7, 1700086400000), (3, null, null, null, null);
            """;

    private Connection connection;
    private Catalog catalog;

    @BeforeEach
    void open() throws SQLException {
        connection = SqliteOracle.open(List.of(SHOP));
        catalog = Catalog.read(connection);
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " gives ", quoteCharacter = '^', textBlock = """
            7 / 2 gives 3
            -7 / 2 gives -3
            -7 % 2 gives -1
            5.5 % 2 gives 1.0
            2147483647 + 1 gives 2147483648
            9223372036854775807 + 1 gives 9.223372036854776E18
            -9223372036854775808 / -1 gives 9.223372036854776E18
            1e308 * 10 gives Infinity
            1 / 0 gives NULL
            1 % 0 gives NULL
            9e999 - 9e999 gives NULL
            0.1 + 0.2 = 0.3 gives 0
            9007199254740993 = 9007199254740992.0 gives 0
            'a' = 'A' gives 0
            c = 'A' gives 1
            'É' = 'é' collate nocase gives 0
            'a' = 'a ' gives 0
            'a' = 'a ' collate rtrim gives 1
            'a' < 'B' gives 0
            'a' like 'A' gives 1
            'É' like 'é' gives 0
            'a%' like 'a\\%' gives 0
            'a%' like 'a\\%' escape '\\' gives 1
            flag and 1 gives 1
            flag = true gives 0
            flag is true gives 1
            flag is not distinct from (true) gives 1
            1 not in (2, null) gives NULL
            null is null gives 1
            2 is null + 1 gives 0
            '10' = 10 gives 0
            i = '10' gives 1
            s = 10 gives 1
            b = 10 gives 0
            b = i gives 1
            +i = '10' gives 0
            '10' in (i) gives 0
            9e999 < '' and 'z' < x'' gives 1
            1 || 2 * 2 gives 24
            [ID] + `Id` + "iD" gives 3
            strftime('%Y-%m', 1700000000000 / 1000, 'unixepoch') gives '2023-11'
            """)
    void expressionHasItsValue(String expression, String value) throws SQLException {
        Query query = Query.of("select " + expression + " from one");
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("a", query);

        Outcome outcome =
                engine.dispatch(Transaction.of("0/1", catalog.table("one").insert(1, 5, 10, "10", "10", "a")));

        Object expected = value.equals("NULL") ? null : Literals.read(value);
        assertThat(outcome.batches().get(0).changes().get(0).row().get(0)).isEqualTo(expected);
        assertThat(answer(query.sql())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            sum | 1,2                    | 3
            sum | 1,2.0                  | 3.0
            sum | '1','2'                | 3
            sum | '1','2x'               | 3.0
            sum | 1e308,1e308            | Infinity
            sum | Infinity,-Infinity     | NULL
            sum | NULL                   | NULL
            sum | 9223372036854775807,1  | integer overflow
            avg | 9223372036854775807,1  | 4.6116860184273879E18
            avg | 1,2                    | 1.5
            max | 9,'1',X'00'            | X'00'
            """)
    void aggregateHasItsValue(String function, String terms, String value) throws SQLException {
        Query query = Query.of("select " + function + "(b) from one");
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register(Request.of("a", query).withReads());
        ResultListener unheard = new OutcomeCollector();
        try (Read read = engine.nextRead()) {
            read.begin(Fence.at("0/0"));
            read.install(unheard);
        }
        // A real that has left must leave no trace.
        engine.dispatch(Transaction.of("0/2", catalog.table("one").insert(9, 0, 0, 0, 0.5, 0)));
        List<RowChange> changes = new ArrayList<>(List.of(catalog.table("one").delete(9, 0, 0, 0, 0.5, 0)));
        for (String term : Literals.elements("(" + terms + ")")) {
            changes.add(
                    catalog.table("one").insert(changes.size(), 0, 0, 0, term == null ? null : Literals.read(term), 0));
        }

        Outcome outcome = engine.dispatch(Transaction.of("0/3", changes));

        String sql = "select " + function + "(column1) from (values ("
                + terms.replace("Infinity", "9e999").replace(",", "),(") + "))";
        if (value.equals("integer overflow")) {
            assertThat(outcome.failures()).singleElement().asString().contains(value);
            assertThatThrownBy(() -> answer(sql)).hasMessageContaining(value);
        } else {
            Object expected = value.equals("NULL") ? null : Literals.read(value);
            assertThat(outcome.batches().get(0).changes().get(0).row().get(0)).isEqualTo(expected);
            assertThat(answer(sql)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            MATCH  | select * from user where name = 'ann' and position = 1
            MATCH  | select id from Orders where status in ('PAID', 'OPEN') and total between 5 and '12.5' order by total
            MATCH  | select id from orders where status glob 'P*' or status is 'OPEN'
            MATCH  | select id from user where date(born, '+1 day') = '1990-02-01'
            MATCH  | select total * 2 as twice from orders where twice > 20
            FOLD   | select status, count(*), sum(total), avg(total) from orders group by status
            FOLD   | select date(placed / 1000, 'unixepoch') day, count(*) n from orders group by day having n > 0
            RETAIN | select id from orders order by total, id limit 1, 2
            RETAIN | select id from orders order by total desc, id limit -1 offset 1
            RETAIN | select u.name, max(o.total) from user u left join orders o on o.user_id = u.id group by u.id
            RETAIN | select * from user join orders using (id)
            REREAD | select status, max(total), id from orders group by status
            REREAD | select total(total), group_concat(status) from orders
            REREAD | select max(id, 2) from orders union all select 5
            REREAD | select rowid from orders
            REREAD | select * from large
            REREAD | select id from orders where placed < unixepoch() * 1000
            REREAD | select id from user where born < date('now', '-18 years')
            REREAD | select id, json_object('a', total) ->> 'a', printf('%d', id) from orders
            REREAD | select id, row_number() over (order by id) from orders
            REREAD | select id from orders where id in ()
            REREAD | select id from orders not indexed
            REREAD | select 'x' 'label', id as 'other' from orders
            REREAD | select u.id, o.id from user u join orders o
            RETAIN | select o.id from one, user u right join orders o on o.user_id = u.id and u.position = one.id where one.i is null
            RETAIN | select u.id, o.id from user u cross join orders o on o.user_id = u.id
            RETAIN | select u.id from user u, one left join orders o on o.user_id = u.id where one.id = u.id
            REREAD | select o.id, value from orders o, json_each('[1,2]')
            REREAD | with n(i) as (select 1 union all select i + 1 from n where i < 3) select * from n join orders on id = i
            """)
    void queryHasItsTierAndFollowsWrites(Tier tier, String sql) throws SQLException {
        JdbcDifferential run = new JdbcDifferential(connection, connection, new SqliteOracle());

        assertThat(run.follow(Query.of(sql))).isEqualTo(tier);

        run.commit(List.of(
                Query.of("insert into orders values (4, 2, 'PAID', '30.00', 1700000000001)"),
                Query.of("update one set id = 2"),
                Query.of("update orders set total = 11 where id = 2"),
                Query.of("update user set name = 'ANN', position = 1 where id = 2")));
        assertThat(run.compared()).isEqualTo(sql.endsWith("()") ? 0 : tier == Tier.REREAD ? 2 : 4);
    }

    @Test
    void storedSumStillTellsIntegersFromReals() {
        Analyzer analyzer = catalog.analyzer();
        SelectPlan plan = analyzer.analyze(analyzer.scan("select sum(b) from one"), List.of());
        Totals totals = new Totals(new TotalsLayout(plan.grouping()));
        int stored = totals.open();
        int restored = totals.open();
        for (Object term : List.of(Long.MAX_VALUE, "-7", 0.5)) {
            totals.add(stored, new Object[] {term}, 1);
        }

        Bytes.read(Bytes.of(out -> totals.write(out, stored)), in -> {
            totals.read(in, restored);
            return restored;
        });

        assertThat(totals.value(restored, 0)).isEqualTo(0x1p63);
        totals.add(restored, new Object[] {0.5}, -1);
        assertThat(totals.value(restored, 0)).isEqualTo(Long.MAX_VALUE - 7);
    }

    @Test
    void emptyEscapeIsAnError() {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("a", Query.of("select id from one where s like 'a' escape ''"));

        Outcome outcome =
                engine.dispatch(Transaction.of("0/1", catalog.table("one").insert(1, 5, 10, "a", 1, "a")));

        assertThat(outcome.failures()).singleElement().asString().contains("single character");
        assertThatThrownBy(() -> answer("select 'a' like 'a' escape ''")).hasMessageContaining("single character");
    }

    @Test
    void bindsAreWhatTheDriverStoresAndReadBack() throws SQLException {
        Instant instant = Instant.parse("2024-03-01T10:15:30.123Z");
        LocalDateTime time = LocalDateTime.parse("2024-03-01T10:15:30.123");
        Map<Object, Object> bound = Map.of(
                instant,
                Timestamp.from(instant),
                time,
                Timestamp.valueOf(time),
                time.toLocalDate(),
                java.sql.Date.valueOf(time.toLocalDate()),
                new BigDecimal("12.50"),
                new BigDecimal("12.50"),
                new UUID(1, -2),
                HexFormat.of().parseHex("0000000000000001fffffffffffffffe"),
                0.1f,
                0.1f,
                true,
                true);
        for (Map.Entry<Object, Object> bind : bound.entrySet()) {
            SubscriptionEngine engine = new SubscriptionEngine(catalog);
            engine.register("a", Query.of("select b from one where b = ?", bind.getKey()));
            Object stored = answer("select ?", bind.getValue());

            Outcome outcome =
                    engine.dispatch(Transaction.of("0/1", catalog.table("one").insert(1, 0, 0, 0, stored, 0)));

            assertThat(outcome.batches()
                            .get(0)
                            .changes()
                            .get(0)
                            .row()
                            .get("b", bind.getKey().getClass()))
                    .isEqualTo(bind.getKey());
        }
    }

    @Test
    void textsAreReadAsTimes() {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("a", Query.of("select * from one"));

        Row row = engine.dispatch(Transaction.of(
                        "0/1",
                        catalog.table("one")
                                .insert(
                                        1,
                                        "soon",
                                        "2024-03-01",
                                        "2024-03-01 10:15:30",
                                        "2024-03-01T10:15+02:00",
                                        "10:15")))
                .batches()
                .get(0)
                .changes()
                .get(0)
                .row();

        assertThat(row.get("i", LocalDate.class)).isEqualTo("2024-03-01");
        assertThat(row.get("s", Instant.class)).isEqualTo("2024-03-01T10:15:30Z");
        assertThat(row.get("b", OffsetDateTime.class)).isEqualTo("2024-03-01T08:15Z");
        assertThat(row.get("c", LocalTime.class)).isEqualTo("10:15");
        assertThatThrownBy(() -> row.get("flag", Instant.class)).hasMessageContaining("does not fit");
    }

    private @Nullable Object answer(String sql, Object... binds) throws SQLException {
        SqliteOracle oracle = new SqliteOracle();
        try (PreparedStatement statement = oracle.prepare(connection, Query.of(sql, binds));
                ResultSet row = statement.executeQuery()) {
            row.next();
            return oracle.cell(row, 1);
        }
    }
}
