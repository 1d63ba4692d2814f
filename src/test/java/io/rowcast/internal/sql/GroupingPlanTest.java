package io.rowcast.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.type.SqlType;
import java.util.Collections;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shape of plans with groups, windows and virtual tables, where a result cannot show it. */
class GroupingPlanTest {

    private static final PostgresDialect DIALECT = new PostgresDialect();
    private static final Analyzer ANALYZER = new Analyzer(
            DIALECT,
            DIALECT.readDdl("create table sale (id int primary key, shop text, qty int, at timestamptz, day date)"));
    private static final String HOURLY = " from tumble(sale, at, '1 hour') ";

    private static SelectPlan plan(String sql) {
        SqlText text = ANALYZER.scan(sql);
        return ANALYZER.analyze(text, Collections.nCopies(text.bindCount(), SqlType.UNKNOWN));
    }

    private static Grouping grouping(String sql) {
        return Objects.requireNonNull(plan(sql).grouping());
    }

    private static void assertRefused(String sql, String code, String words) {
        assertThatThrownBy(() -> plan(sql)).hasMessageStartingWith(code).hasMessageContaining(words);
    }

    @Test
    void equalInputsAndAggregatesAreShared() {
        String sql = "select sum(qty + 1), avg(sale.qty + 1), count(shop), count(*) from sale"
                + " group by shop, shop having sum(qty + 1) > count(*)";
        assertThat(plan(sql).outputs()).hasSize(2);
        assertThat(grouping(sql).aggregates()).extracting(Aggregate::input).containsExactly(1, 1, 0, Aggregate.ROWS);
    }

    @Test
    void columnsOfAGroupedPrimaryKeyAreKeysOutsideTheResultKey() {
        Grouping grouping = grouping("select shop, qty, shop from sale group by id");
        assertThat(grouping.keys()).hasSize(3);
        assertThat(grouping.resultKey()).containsExactly(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            window_start             | window_start             | [0]    | 1
            window_start             | window_end, window_start | [1]    | 0
            window_start, window_end | window_start, window_end | [0, 1] | 1
            count(*)                 | shop, window_end         | [0, 1] | 1
            count(*)                 | shop                     | [0]    | -1
            """)
    void windowEndIsAKeyBesideWindowStart(String selected, String keys, String resultKey, int windowEnd) {
        Grouping grouping = grouping("select " + selected + HOURLY + "group by " + keys);
        assertThat(grouping.resultKey()).hasToString(resultKey);
        assertThat(grouping.windowEnd()).isEqualTo(windowEnd);
    }

    @Test
    void onlyConditionsOnTheWindowWaitForIt() {
        SelectPlan plan = plan("with w as (select *, window_end as ends from tumble((select * from sale where qty > 1),"
                + " at, '1 hour') s) select id from w where ends > at and shop = 'a'");
        assertThat(plan.filter())
                .isEqualTo(
                        plan("select id from sale where qty > 1 and shop = 'a'").filter());
        assertThat(Objects.requireNonNull(plan.window()).filter().children())
                .extracting(operand -> ((Expr.ColumnRef) operand).position())
                .containsExactly(6, 3);
    }

    @Test
    void virtualTableLeavesThePlanOfTheFlatQuery() {
        assertThat(plan("with s (k, n) as (select shop, qty + 1 from sale where id > 1), g as"
                                + " (select k as shop, sum(n), avg(n) from s group by k) select shop, sum from g where sum > 2")
                        .grouping())
                .isEqualTo(grouping("select shop, sum(qty + 1) from sale group by 1 having sum(qty + 1) > 2"));
        assertThat(plan("select * from (select * from sale) s").wildcard()).isFalse();
        assertThat(plan("select *" + HOURLY).wildcard()).isFalse();
    }

    @Test
    void bindInAKeyMatchesOnlyItself() {
        assertThat(grouping("select date_trunc($1, at) from sale group by date_trunc($1, at)")
                        .keys())
                .hasSize(1);
        assertRefused("select date_trunc(?, at) from sale group by date_trunc(?, at)", "NEEDS_REREAD", "placeholders");
        assertRefused("select date_trunc(?, at), qty from sale group by 1, qty + ?", "INVALID_SQL", "'qty'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select * from tumble(sale, qty, '1 day')          | TYPE_MISMATCH  | but 'qty' is integer
            select * from tumble(sale, dya, '1 day')          | UNKNOWN_COLUMN | time column of TUMBLE or HOP: the query reads 'dya'
            select * from tumble(sales, at, '1 day')           | UNKNOWN_TABLE  | Did you mean 'sale'?
            select window_end from tumble(sale, at, '1 day') group by window_start | INVALID_SQL | 'window_end'
            select window_start from hop((select at window_start from sale), window_start, '1 day', '2 days') | INVALID_SQL | ambiguous
            select * from tumble(sale, at, '1 day') w join sale on true | NEEDS_REREAD | joins
            """)
    void refusesAWindow(String sql, String code, String words) {
        assertRefused(sql, code, words);
    }

    @ParameterizedTest
    @CsvSource({"qty, x + x", "qty > 0, x and x", "qty > 0, x between x and x"})
    void boundsGrowthBySubstitution(String first, String step) {
        assertRefused(chain(first, step, 60), "LIMIT_EXCEEDED", "500,000 operations");
    }

    @Test
    void boundsDepth() {
        assertThat(plan(chain("qty", "x + 1", 120)).outputs()).hasSize(1);
        assertRefused(chain("qty", "x + 1 + 1 + 1 + 1", 120), "LIMIT_EXCEEDED", "400 operations deep");
        assertRefused(chain("qty", "x", 5000), "NEEDS_REREAD", "more than 128 subqueries");
    }

    @Test
    void boundsKeys() {
        String keys = IntStream.range(0, 400).mapToObj(i -> "qty + " + i).collect(Collectors.joining(", "));
        assertThat(grouping("select count(*) from sale group by " + keys).keys())
                .hasSize(400);
        assertRefused("select count(*) from sale group by shop, " + keys, "NEEDS_REREAD", "400 GROUP BY values");
    }

    @Test
    void tokensOfAllSelectsCountTogether() {
        assertRefused(chain("qty", "coalesce(x" + ", 1".repeat(1000) + ")", 30), "NEEDS_REREAD", "50,000 tokens");
    }

    private static String chain(String first, String step, int length) {
        return IntStream.rangeClosed(1, length)
                .mapToObj(i -> ", w" + i + " as (select " + step + " as x from w" + (i - 1) + ")")
                .collect(Collectors.joining(
                        "", "with w0 as (select " + first + " as x from sale)", " select x from w" + length));
    }
}
