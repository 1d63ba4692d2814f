package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rowcast.RowcastException;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectionTest {

    private static InspectedShop shop;

    @BeforeAll
    static void start() throws SQLException {
        shop = new InspectedShop("""
                create type hue as enum ('red', 'blue');
                create domain cents as bigint;
                create table c (id int primary key, region text, weight real);
                create table o (id bigint primary key, cid int, total cents, note text, at timestamptz, doc jsonb, h hue);
                create table line (oid bigint, n int, qty int, primary key (oid, n));
                create table log (what text);
                create table parts (id int primary key, v int) partition by range (id);
                create table low partition of parts for values from (0) to (10);
                create table high partition of parts default;
                create table mixed (id int) partition by list (id);
                create unlogged table mixed_part partition of mixed default;
                create table parent (id int primary key, v int);
                create table child () inherits (parent);
                create unlogged table scratch (id int);
                create materialized view frozen as select id from o;
                create sequence counter;
                create view big as select id as number, cid, total from o where total > 100 and note <> '?' and doc ? 'a';
                create view bigger as select * from big where total > 1000;
                create view recent as select id from o where at > now() - interval '1 hour';
                create view locking as select id from o for share;
                create view over_scratch as select id from scratch;
                create function rate(int) returns int stable language sql as 'select count(*)::int from c';
                create function twice(int) returns int immutable language sql as 'select $1 * 2';
                create function score(o) returns int stable language sql as 'select count(*)::int from c';
                create operator ### (rightarg = int, function = rate);
                create view rated as select id, rate(cid) from o;
                insert into c values (1, 'eu', 1), (2, 'eu', 2);
                insert into o values (1, 1, 500, 'a', now(), '{"a": 1}', 'red'), (2, 1, 7, 'b', now(), '{}', 'blue')
                """);
        shop.execute("create table late (id int)");
    }

    @AfterAll
    static void stop() throws SQLException {
        shop.close();
    }

    @Test
    void queryOnARedefinedViewDoesNotShareTheOldOnesReads() throws SQLException {
        shop.execute("create view moving as select id from c where id = 1");
        Object before = shop.inspect("select id from moving").identity();
        assertThat(shop.inspect("SELECT id FROM moving;").identity()).isEqualTo(before);

        shop.execute("create or replace view moving as select id from c where id = 2");

        assertThat(shop.inspect("select id from moving").identity()).isNotEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limit 1                                | 1
            fetch first 1 row with ties            | 2
            fetch first 1 row with ties offset 0   | 2
            offset 0 fetch first 1 row with ties   | 2
            """)
    void tiesAreCutOffUnlessTheQueryWantsThem(String limit, int rows) throws SQLException {
        RereadPlan plan = shop.inspect("select id from c order by region " + limit);

        assertThat(shop.rows(plan.statement())).hasSize(rows).first().isEqualTo(List.of("1"));
    }

    @Test
    void conditionOnAViewNarrowsItsTablesTrigger() throws SQLException {
        RereadPlan plan = shop.inspect("select 1 from bigger b where b.number between 1 and 2 and cid = ?", 7);

        assertThat(plan.triggers()).singleElement().satisfies(trigger -> {
            assertThat(trigger.sql()).contains("id between 1 and 2)", "cid = ?)");
            assertThat(trigger.binds()).containsExactly(7);
        });
    }

    /** A position past the query's own columns is a hidden one. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select total, id from o order by total desc limit 5                                   | [1]
            select total from o where note ~ 'a' order by id                                      | [1]
            select note as id from o order by id                                                  | [1]
            select qty q, l.* from line l                                                         | [1, 2]
            select (c.*), o.id from o join c on c.id = o.cid                                      | [4]
            select rank() over (order by total), sum(total) filter (where true) over () from o    | [2]
            select (select max(id) from c), id from o                                             | [1]
            table line                                                                            | [0, 1]
            select * from low                                                                     | [0]
            select distinct on (cid) cid, total from o order by cid, at                           | [2]
            select count(*), cid from o group by 2                                                | [1]
            select count(*) from o group by cid, h                                                | [1, 2]
            select count(*), date_trunc('day', at) d from o group by d                            | [1]
            select count(*), date_trunc('day', at) from o group by DATE_TRUNC('day', at)          | [1]
            select max(id) as cid from o group by cid                                             | [1]
            select o.cid, h from o group by (h, cid)                                              | [1, 0]
            select percentile_cont(0.5) within group (order by total) from o                      | []
            select 1 from o having true                                                           | []
            select now()                                                                          | []
            select distinct cid, h from o                                                         | [0, 1]
            select id from o union select id from c                                               | [0]
            select o1_0.id, o1_0.total from o o1_0 join c c1_0 on c1_0.id=o1_0.cid                | [0]
            select c.id, o.id from c, o where o.cid = c.id                                        | [1]
            select c.id, o.id from c left join o on o.cid = c.id                                  | [0, 1]
            select qty from line left join o on o.id = line.oid left join c on c.id = o.cid       | [1, 2]
            select o.id from o join c on c.weight = o.id                                          | [0, 1]
            select o.id, c.id from o join c on c.id = o.total * 1.0                               | [0, 1]
            select o.id, c.id from o full join c on c.id = o.cid                                  | [0, 1]
            select c.id, t.id from c, lateral (select * from o where cid = c.id limit 3) t        | [0, 1]
            select qty from (line join o on o.id = line.oid) join c on c.id = o.cid               | [1, 2]
            select qty from line left join (o join c on c.id = o.cid) on o.id = line.oid          | [1, 2]
            select c.id, o.id from c join (o left join line on oid = o.id) on cid = c.id          | [1, 2, 3]
            select 1 from line join (o full join c on c.id = o.cid) on o.id = line.oid            | null
            select 1 from (o join line on oid = id) j                                             | null
            select total, number from bigger                                                      | [1]
            with s as (select cid, sum(total) t from o group by cid) select t, id from c join s on cid = id | [1]
            select * from (select id, rank() over (order by total) r from o) x where r < 3        | [0]
            select id from o union all select id from c                                           | null
            select id from o union all select id from c intersect select 1                        | null
            select id, generate_series(1, 2) from o                                               | null
            select id from o order by generate_series(1, 2)                                       | null
            select id from o, generate_series(1, 2)                                               | null
            select cid from o group by rollup (cid)                                               | null
            select cid from o group by grouping sets ((cid), (cid))                               | null
            select * from log                                                                     | null
            select * from parent                                                                  | null
            select 1 from (select u.*, id from o, unnest(array[1]) u group by 1, 2) x             | null
            select id from (select * from o join c using (id) group by 1, 2, 3, 4, 5, 6, 7, 8, 9) x | null
            values (1), (1)                                                                       | null
            with recursive o(id) as (select 1 union all select 1 from o) select id from o limit 2 | null
            """)
    void findsTheKey(String sql, String key) throws SQLException {
        RereadPlan plan = shop.inspect(sql);

        assertThat(String.valueOf(plan.key())).isEqualTo(key);
        assertThat(shop.rows(plan.statement()))
                .allMatch(row -> row.size() == plan.types().size());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select total from o where cid = 7 and note ~ 'a' order by at limit 50 | select cid, total, note, at from o as o where (cid = 7)
            select count(*) from log                                      | select 1 from log as log
            select * from o order by at                                   | o
            select to_json(x) from c x where id between 1 and 2           | select id, region, weight from c as x where (id between 1 and 2)
            select xmin from c where id = 1                               | c
            select count(*) from c where id = 1 or id = 2 and weight > 0  | select id, weight from c as c where (id = 1 or id = 2 and weight > 0)
            select c.id from c left join line on qty = 1 where n is null  | select id from c as c; select n, qty from line as line where (qty = 1)
            select 1 from c a join (line join c b on id = 2) on n = 1     | select id from c as a; select id from c as b where (id = 2); select n from line as line where (n = 1)
            select 1 from c a, c b where a.id = 1 and b.id = 2            | select id from c as a where (a . id = 1); select id from c as b where (b . id = 2)
            select * from c where id = 1 union all table c                | c
            select 1 from (c join line on true) j where id = 1            | c; line
            select sum(v) from parts where id = 1                         | select id, v from parts as parts where (id = 1)
            select sum(v) from low                                        | parts
            select sum(v) from parent where id = 1                        | child; parent
            select count(*) from bigger                                   | select id, cid, total, note, doc from o as o where (o . total :: bigint > 100) and (o . note <> '?' :: text) and (o . doc ?? 'a' :: text)
            select rate(1) from log where what = 'a'                      | log
            """)
    void narrowsTheTriggers(String sql, String expected) throws SQLException {
        assertThat(shop.inspect(sql).triggers().stream()
                        .map(trigger -> trigger.sql() == null
                                ? trigger.table().name().name()
                                : trigger.sql().replace("\"", "").replace("public.", ""))
                        .collect(Collectors.joining("; ")))
                .isEqualTo(expected);
    }

    @Test
    void triggerKeepsOnlyTheBindsThatTheEngineTakes() throws SQLException {
        RereadPlan plan = shop.inspect("select id from o where at > $3 and cid = $2 limit $1", 50, 7, "today");

        assertThat(plan.timed()).isTrue();
        assertThat(plan.triggers()).singleElement().satisfies(trigger -> {
            assertThat(trigger.sql()).endsWith("where (cid = ?)");
            assertThat(trigger.binds()).containsExactly(7);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select age(at, at), date_trunc('day', at), twice(cid), id % 2, note = 'known' from o | false | false
            select current_date                                   | true | false
            select age(coalesce(at, at)) from o                   | true | false
            select id from o where at > 'Yesterday 10:00'         | true | false
            select pg_sleep(600), random()                        | true | false
            select * from o tablesample system (10)               | true | false
            select * from recent                                  | true | false
            select public.rate(1)                                 | true | true
            select U&"r\\0061te"(1)                               | true | true
            select o.score from o                                 | true | true
            select ### 1                                          | true | true
            select id from rated                                  | true | true
            select table_to_xml('c', true, true, '')              | true | true
            """)
    void findsWhatChangesWithoutAWrite(String sql, boolean timed, boolean unknownTables) throws SQLException {
        RereadPlan plan = shop.inspect(sql);

        assertThat(List.of(plan.timed(), plan.readsUnknownTables())).containsExactly(timed, unknownTables);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select * from o for update                             | INVALID_SQL       | FOR UPDATE
            select * from locking                                  | INVALID_SQL       | FOR SHARE
            with d as (delete from o returning id) select * from d | INVALID_SQL       | only reads
            select nextval('counter')                              | INVALID_SQL       | nextval
            select cid, count(*) from o                            | INVALID_SQL       | GROUP BY
            select U&'\\00'                                        | INVALID_SQL       | escape
            select * from pg_class                                 | UNSUPPORTED_TABLE | pg_catalog.pg_class
            select * from information_schema.tables                | UNSUPPORTED_TABLE | system catalog
            select * from over_scratch                             | UNSUPPORTED_TABLE | public.scratch, an unlogged
            select * from mixed where false                        | UNSUPPORTED_TABLE | mixed_part
            select * from frozen                                   | UNSUPPORTED_TABLE | materialized view
            select * from counter                                  | UNSUPPORTED_TABLE | sequence
            select * from late                                     | UNKNOWN_TABLE     | public.late
            select * from o, nowhere                               | UNKNOWN_TABLE     | nowhere
            select sum(totl) from o                                | UNKNOWN_COLUMN    | totl
            select stddev(note) from o                             | TYPE_MISMATCH     | stddev(text)
            select count(*) from o where cid = 'x'                 | INVALID_VALUE     | "x"
            select count(*) from o where cid = ?                   | WRONG_BINDS       | takes 1 bind,
            """)
    void refusesByName(String sql, String code, String message) {
        RowcastException refusal = catchThrowableOfType(RowcastException.class, () -> shop.inspect(sql));

        assertThat(refusal).hasMessageContaining(message);
        assertThat(refusal.code()).isEqualTo(code);
    }

    @Test
    void refusesABindOfTheWrongType() {
        assertThat(catchThrowableOfType(
                                RowcastException.class, () -> shop.inspect("select count(*) from o where cid = ?", "x"))
                        .code())
                .isEqualTo("INVALID_VALUE");
    }

    @Test
    void givesUpOnALockedTable() throws SQLException {
        shop.execute("begin; lock table log");
        try {
            assertThat(catchThrowableOfType(RowcastException.class, () -> shop.inspect("table log")))
                    .hasMessageContaining("exclusive lock");
        } finally {
            shop.execute("rollback");
        }
    }

    @Test
    void describesTheColumns() throws SQLException {
        RereadPlan plan = shop.inspect(
                "select h, total, array[h] hs, 'x'::char(3) as \"A b\", '::1'::inet, null, o, h from o order by 2");

        assertThat(plan.names()).containsExactly("h", "total", "hs", "A b", "inet", "?column?", "o", "h");
        assertThat(plan.types().stream().map(SqlType::name))
                .containsExactly("hue", "bigint", "hue[]", "character", "inet", "text", "o", "hue", "bigint");
        assertThat(shop.inspect("select ? n, ?, ? from c order by id", 1, 2, 3).names())
                .containsExactly("n", "?column?", "?column?");
        assertThat(plan.types().get(0).labels()).containsExactly("red", "blue");
        assertThat(plan.types().get(3).precision()).isEqualTo(SqlType.UNSET);
        assertThat(plan.types().get(6).kind()).isEqualTo(TypeKind.OTHER);
    }

    @Test
    void bindsActAsLiterals() throws SQLException {
        assertThat(first("select cid + :n, count(*) from o group by cid + :n", 5))
                .containsExactly("6", "2");
        assertThat(first("select cid + ?, count(*) from o group by cid + ?", 5, 5))
                .containsExactly("6", "2");
        assertThat(first("select count(*) from o group by cid + ?", "5")).containsExactly("2", "6");
        assertThat(first(
                        "select concat(h, :a) from o where :a is null or cid = :a group by concat(h, :a) order by 1",
                        "1"))
                .containsExactly("blue1");
        assertThat(first("select count(*) from o where cid = :a and note <> :a and (:b is null or h = :b)", "1", null))
                .containsExactly("2");
        assertThat(first("select json_build_object(?, ?)::text", "a", "b")).containsExactly("{\"a\" : \"b\"}");
        assertThat(first("select count(*) from o, unnest(:l) u where h = any(:l)", List.of("red", "red")))
                .containsExactly("2");
        assertThat(first("select id from o order by id offset ? rows fetch first ? rows only", 1, 1))
                .containsExactly("2");
    }

    @Test
    void runsSyntaxThatTheEngineDoesNotParse() throws SQLException {
        assertThat(
                        first(
                                "select make_interval(days => 2), make_interval(days := 1), x'1f'::int, U&'\\00e9', (array[1,2])[:1]"))
                .containsExactly("2 days", "1 day", "31", "é", "{1}");
        assertThat(first("select a rows from rows from (generate_series(3, 4)) with ordinality t(a, b)"))
                .containsExactly("3");
        assertThat(first("select from c")).isEmpty();
    }

    @Test
    void identityIgnoresOnlySpelling() throws SQLException {
        Object identity = shop.inspect("select count(*) from o where note = 'a' and cid = ?", 1)
                .identity();

        assertThat(shop.inspect("SELECT COUNT( * ) -- all\nFROM o WHERE note='a' AND cid=:c;", 1)
                        .identity())
                .isEqualTo(identity);
        assertThat(shop.inspect("select count(*) from o where note = 'A' and cid = ?", 1)
                        .identity())
                .isNotEqualTo(identity);
        assertThat(shop.inspect("select count(*) from o where note = 'a' and cid = ?", 2)
                        .identity())
                .isNotEqualTo(identity);
    }

    @Test
    void largeQueriesKeepTheirKeyAndTrigger() throws SQLException {
        RereadPlan plan = shop.inspect("select id from o where cid in (" + "7, ".repeat(10_000) + "8) and "
                + "(".repeat(100) + "total > 0" + ")".repeat(100) + " order by at");

        assertThat(plan.key()).containsExactly(0);
        assertThat(plan.triggers().get(0).sql()).contains("cid in", "total > 0");
    }

    private static List<@Nullable String> first(String sql, @Nullable Object... binds) throws SQLException {
        return shop.rows(shop.inspect(sql, binds).statement()).get(0);
    }
}
