package io.rowcast.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.type.SqlType;
import java.util.Collections;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnalyzerTest {

    private static final PostgresDialect DIALECT = new PostgresDialect();
    private static final Analyzer ANALYZER = new Analyzer(DIALECT, DIALECT.readDdl("""
            create type pair as (x int, y int);
            create domain positive as integer check (value > 0);
            create collation loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
            create table orders (id bigint primary key, total numeric, qty smallint, weight real, status varchar(9),
                placed timestamptz, tags text[], doc json, ip inet, spot pair, "dueAt" date,
                english text collate "en-x-icu", turkish text collate "tr-x-icu", blind text collate loose);
            create table words (top int, start int, key int, value int, first int, escape int, zone int, filter int,
                position int, "select" int, "a.b" int, größe int);
            create schema shop;
            create table shop."Items" (id int);
            create view big as select * from orders;
            """));

    private static SelectPlan plan(String sql) {
        SqlText text = ANALYZER.scan(sql);
        return ANALYZER.analyze(text, Collections.nCopies(text.bindCount(), SqlType.UNKNOWN));
    }

    private static Expr filter(String condition) {
        return plan("select id from orders where " + condition).filter();
    }

    private static void assertRefused(String sql, String code, String words) {
        assertThatThrownBy(() -> plan(sql))
                .isInstanceOf(RowcastException.class)
                .hasMessageStartingWith(code)
                .hasMessageContaining(words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT ID FROM ORDERS WHERE TOTAL > 1;",
                "\uFEFF-- why?\r\nselect id\r\n\tfrom orders /* :a; $1 */ where total>1 ; -- done",
                "(select all o.id from public.orders as o where ((o.\"total\" > 1)));;"
            })
    void readsSqlAsPeoplePasteIt(String sql) {
        assertThat(plan(sql)).isEqualTo(plan("select id from orders where total > 1"));
    }

    @Test
    void namesAnInvisibleCharacter() {
        assertRefused("select\u00A0id from orders", "INVALID_SQL", "(NO-BREAK SPACE) is outside quotes at line 1");
        assertRefused("\u001B[32mselect id from orders", "INVALID_SQL", "U+001B (ESCAPE)");
    }

    @Test
    void joinsStringsAcrossALineBreak() {
        assertThat(filter("status = 'a' -- and\n 'b'")).isEqualTo(filter("status = 'ab'"));
    }

    @Test
    void takesKeywordsOfOtherDatabasesAsNames() {
        SelectPlan plan =
                plan("select top, start, key, value, first, escape, zone, filter, position, words.select, \"a.b\","
                        + " größe from words where escape - 1 < top");

        assertThat(plan.outputs()).isEqualTo(plan("select * from words").outputs());
        assertThat(plan.wildcard()).isFalse();
    }

    @Test
    void findsPlaceholdersOnlyWhereTheyAre() {
        assertThat(ANALYZER.scan("select '?', \"?\", $$?$$ /* ? */ from t where a=? and b ?? ?||'x'")
                        .bindCount())
                .isEqualTo(2);
        assertThat(ANALYZER.scan("select a$9 from t where a = $3 or b = $1 or c = $3")
                        .bindCount())
                .isEqualTo(3);
        assertThat(ANALYZER.scan("select a::int, b[1:n], array[:high] from t where a between :low and :high")
                        .bindNames())
                .containsExactly("high", "low");
    }

    @Test
    void givesAStringBindTheTypeOfItsPlace() {
        assertThat(filter("placed > :a or status = :b or id = any(:c)").children())
                .extracting(condition -> condition.children().get(1))
                .containsExactly(
                        new Expr.Bind(0, SqlType.TIMESTAMPTZ, true),
                        new Expr.Bind(1, SqlType.TEXT, true),
                        new Expr.Bind(2, SqlType.arrayOf(SqlType.BIGINT), true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "qty = 5000000000",
                "qty in (1, 2, ?)",
                "total > 1",
                "weight < 0.5",
                "status = 'a'::text",
                "status in ('a', 'b')",
                "status like ? escape '!'",
                "english = 'a'",
                "english like 'a%'",
                "english collate \"C\" < 'a'",
                "placed > date '2024-01-01'"
            })
    void leavesTheColumnBareForTheIndex(String condition) {
        assertThat(filter(condition).children().get(0)).isInstanceOf(Expr.ColumnRef.class);
    }

    @Test
    void findsATableByItsWrittenName() {
        assertThat(ANALYZER.table("SHOP.\"Items\"").name()).hasToString("shop.Items");
        assertThatThrownBy(() -> ANALYZER.table("orders; drop")).hasMessageStartingWith("UNKNOWN_TABLE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ` ; `                                               | INVALID_SQL   | is empty
            delete from orders                                  | INVALID_SQL   | needs a SELECT
            select * from orders; select 1                      | INVALID_SQL   | one statement
            select * into copy from orders                      | INVALID_SQL   | writes
            with d as (delete from orders returning *) table d  | INVALID_SQL   | writes
            select id,, total from orders                       | INVALID_SQL   | line 1
            select * from orders o p                            | INVALID_SQL   | 'p' at line 1, column 24
            select * from ordres                                | UNKNOWN_TABLE | Did you mean 'orders'?
            select * from "Items"                               | UNKNOWN_TABLE | Did you mean 'shop.Items'?
            select orders.id from orders o                      | UNKNOWN_TABLE | Did you mean 'o'?
            select x.* from orders                              | UNKNOWN_TABLE | not in the FROM clause
            select 1                                            | NEEDS_REREAD  | no table
            select * from big                                   | NEEDS_REREAD  | view
            select * from orders, words                         | NEEDS_REREAD  | joins
            select * from orders left join words on true        | NEEDS_REREAD  | joins
            select * from generate_series(1, 2)                 | NEEDS_REREAD  | FROM clause
            select * from (select 1) s                          | NEEDS_REREAD  | no table
            select * from only orders                           | NEEDS_REREAD  | ONLY
            select * from orders tablesample system (1)         | NEEDS_REREAD  | TABLESAMPLE
            select * from orders for update                     | NEEDS_REREAD  | locks
            select * from orders order by id using <            | NEEDS_REREAD  | USING
            (select * from orders) limit 1                      | NEEDS_REREAD  | LIMIT
            (select * from orders) offset 1                     | NEEDS_REREAD  | OFFSET
            select * from orders fetch first ? rows with ties   | NEEDS_REREAD  | FETCH
            select distinct on (id) id from orders              | NEEDS_REREAD  | DISTINCT
            select bit_or(id) from orders                       | NEEDS_REREAD  | aggregate function bit_or
            select rank() over (order by id) from orders        | NEEDS_REREAD  | window
            select id from orders union select 1                | NEEDS_REREAD  | UNION
            with recursive o as (select 1) select * from o      | NEEDS_REREAD  | WITH RECURSIVE
            select o from orders o                              | NEEDS_REREAD  | whole row
            select (id, qty) from orders                        | NEEDS_REREAD  | row value
            """)
    void refusesAQuery(String sql, String code, String words) {
        assertRefused(sql, code, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id between id is not null and 2     | INVALID_SQL    | lower bound
            id between id at time zone '' and 2 | INVALID_SQL    | lower bound
            id between id in (1) and 2          | INVALID_SQL    | lower bound
            id between id = any('{1}') and 2    | INVALID_SQL    | lower bound
            status = 'a                         | INVALID_SQL    | unclosed string
            id = 1 /* a                         | INVALID_SQL    | unclosed comment
            (id = 1                             | INVALID_SQL    | missing ')'
            id = 1)                             | INVALID_SQL    | unexpected ')'
            id < 1 < 2                          | INVALID_SQL    | unexpected '<'
            id = 1x                             | INVALID_SQL    | a letter follows a number
            status = E'\\xff'                   | INVALID_SQL    | invalid escape
            id = ? or id = $1                   | INVALID_SQL    | mixes the placeholders
            id = $0                             | INVALID_SQL    | count from $1
            id in ()                            | INVALID_SQL    | = ANY(?)
            id in :ids                          | INVALID_SQL    | = ANY(?)
            any(tags)                           | INVALID_SQL    | follow an operator
            totl > 1                            | UNKNOWN_COLUMN | Did you mean 'total'?
            dueAt is null                       | UNKNOWN_COLUMN | need double quotes
            id                                  | TYPE_MISMATCH  | WHERE needs a boolean, not bigint
            status = 1                          | TYPE_MISMATCH  | character varying with integer
            id like '1%'                        | TYPE_MISMATCH  | LIKE needs text
            lower(id) = 'a'                     | TYPE_MISMATCH  | lower(bigint) does not exist
            doc = '{}'                          | TYPE_MISMATCH  | json cannot be compared
            coalesce(id, status) is null        | TYPE_MISMATCH  | COALESCE cannot mix
            (id, qty) = (1, 2, 3)               | TYPE_MISMATCH  | row of 2
            id::uuid is null                    | TYPE_MISMATCH  | cannot cast
            id::nothing is null                 | TYPE_MISMATCH  | no type 'nothing'
            english = turkish                   | TYPE_MISMATCH  | different collations
            id = 'one'                          | INVALID_VALUE  | 'one' is not a value of type bigint
            placed > '2024-02-30'               | INVALID_VALUE  | 2024-02-30
            placed > now()                      | NEEDS_REREAD   | clock
            placed > current_date - 1           | NEEDS_REREAD   | clock
            placed > 'today'                    | NEEDS_REREAD   | ``
            status = current_user               | NEEDS_REREAD   | session
            random() < 0.5                      | NEEDS_REREAD   | each time
            coalesce((id, qty)) = 1             | NEEDS_REREAD   | row value
            is_vip(id)                          | NEEDS_REREAD   | function is_vip
            id = (select 1)                     | NEEDS_REREAD   | subquery
            true or exists (select 1)           | NEEDS_REREAD   | subquery
            status ~ 'a'                        | NEEDS_REREAD   | regular expression
            status similar to 'a'               | NEEDS_REREAD   | SIMILAR TO
            substring(status from 'a') = 'a'    | NEEDS_REREAD   | substring(text, text)
            encode('a', 'base64') = 'a'         | NEEDS_REREAD   | 'hex'
            tags[1:2] is null                   | NEEDS_REREAD   | slice
            xmin is null                        | NEEDS_REREAD   | system column
            ip = '::1'                          | NEEDS_REREAD   | type inet
            spot is null                        | NEEDS_REREAD   | composite
            (spot).x = 1                        | NEEDS_REREAD   | composite
            id::positive = 1                    | NEEDS_REREAD   | domain
            english < 'a'                       | NEEDS_REREAD   | en-x-icu
            lower(english) between 'a' and 'b'  | NEEDS_REREAD   | en-x-icu
            greatest(status, english) = 'a'     | NEEDS_REREAD   | en-x-icu
            turkish ilike 'i'                   | NEEDS_REREAD   | tr-x-icu
            blind in ('a', 'b')                 | NEEDS_REREAD   | loose
            strpos(blind, 'a') = 1              | NEEDS_REREAD   | loose
            """)
    void refusesACondition(String condition, String code, String words) {
        assertRefused("select id from orders where " + condition, code, words);
    }

    static Stream<Arguments> oversized() {
        return Stream.of(
                Arguments.of("status = '" + "é".repeat(1 << 19) + "'", "1 MiB"),
                Arguments.of("(".repeat(129) + "true" + ")".repeat(129), "128 deep"),
                Arguments.of("case when ".repeat(20_000), "128 deep"),
                Arguments.of("id in (?" + ",?".repeat(65_535) + ")", "65,535 binds"),
                Arguments.of("id = $99999999999", "65,535 binds"),
                Arguments.of("id" + " + 1".repeat(20_000) + " > 0", "400 operations deep"),
                Arguments.of("id" + "::int".repeat(20_000) + " > 0", "400 operations deep"),
                Arguments.of("not ".repeat(20_000) + "true", "400 operations deep"),
                Arguments.of(
                        "(".repeat(100) + "(id > 0)" + " between false and true)".repeat(100), "500,000 operations"),
                Arguments.of("nullif(".repeat(100) + "id" + ", 1)".repeat(100) + " > 0", "500,000 operations"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("oversized")
    void namesTheLimitThatIsExceeded(String condition, String limit) {
        assertRefused("select id from orders where " + condition, "LIMIT_EXCEEDED", limit);
    }
}
