package io.rowcast.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.plan.QueryPlan;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.sql.bind.CellRefs;
import io.rowcast.internal.type.SqlType;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shape of retained plans, where a result cannot show it: what is held, and which steps there are. */
class RetainPlanTest {

    private static final PostgresDialect DIALECT = new PostgresDialect();
    private static final Analyzer ANALYZER = new Analyzer(DIALECT, DIALECT.readDdl("""
            create table a (id int primary key, x int, y int, amount numeric, at timestamp);
            create table b (id bigint primary key, a_id int, y int);
            create table bag (x int, y int)"""));

    private static QueryPlan plan(String sql) {
        SqlText text = ANALYZER.scan(sql);
        return ANALYZER.plan(text, Collections.nCopies(text.bindCount(), SqlType.INTEGER));
    }

    /** A scan is its table, then the columns of its filter in brackets if it has one. */
    private static String outline(Relation relation) {
        if (relation instanceof Relation.Scan scan) {
            List<String> filtered = CellRefs.in(scan.filter()).stream()
                    .sorted()
                    .map(column -> scan.table().columns().get(column).name())
                    .toList();
            return scan.table().name().name() + (filtered.isEmpty() ? "" : filtered);
        }
        String step = relation instanceof Relation.Join join
                ? join.kind().name()
                : relation.getClass().getSimpleName();
        return relation.inputs().stream()
                .map(RetainPlanTest::outline)
                .collect(Collectors.joining(", ", step + "(", ")"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select x + 1 from a where y > ? order by x limit ?                            | Top(a[y])
            select x from a order by x + 1 limit 1                                        | Top(Extend(a))
            select * from (select x from a order by x limit 3) t where x > 1              | Filter(Top(a))
            select 1 from a join b on b.a_id = a.id and a.x > 1 where b.y > 2             | INNER(a[x], b[y])
            select 1 from a, bag, b where b.a_id = a.id and bag.y = b.y                   | INNER(INNER(a, b), bag)
            select 1 from a, b, bag where b.a_id = a.id and bag.x = b.a_id and a.id = ?   | INNER(INNER(a[id], b[a_id]), bag[x])
            select 1 from a left join b on b.a_id = a.id where a.id in (1, 2)             | LEFT(a[id], b[a_id])
            select 1 from a left join b on b.a_id = a.id and b.a_id = 1 and a.x = 2       | LEFT(a, b[a_id])
            select 1 from a left join b on b.a_id = a.id where b.y is null                | Filter(LEFT(a, b))
            select 1 from b right join a on b.a_id = a.id where b.y + 1 > 0               | INNER(a, b[y])
            select t.one from a left join (select 1 one, a_id from b) t on a_id = a.id    | LEFT(a, Extend(b))
            select t.a_id from a left join (select 1 one, a_id from b) t on a_id = a.id   | LEFT(a, b)
            select 1 from a where id in (select a_id from b where a_id = 7)               | SEMI(a[id], b[a_id])
            select 1 from a where not exists (select from b where a_id = a.id and y = 1)  | ANTI(a, b[y])
            select 1 from a where x in (select distinct y from b order by 1)              | SEMI(a, b)
            select x, max(y) from a group by x having x > 1 and count(*) > 1              | Filter(Group(a[x]))
            select max(y) from a group by amount having amount::text = '1.0'              | Filter(Group(a))
            select 1 from a join (select a_id from b group by 1) t on a_id = id and id = 1 | INNER(a[id], Group(b[a_id]))
            select 1 from a join (select a_id from b limit 9) t on a_id = id and id = 1   | INNER(a[id], Top(b))
            select max(x) from tumble(a, at, '1 day') where y = 1 and window_end > at     | Group(Filter(Window(a[y])))
            select distinct x from a order by x                                           | Top(Group(a))
            """)
    void conditionsGoToTheirScans(String sql, String outline) {
        RetainPlan plan = (RetainPlan) plan(sql);
        assertThat(outline(plan.relation())).isEqualTo(outline);
        SqlText text = ANALYZER.scan(sql);
        assertThat(ANALYZER.retain(text, Collections.nCopies(text.bindCount(), SqlType.INTEGER)))
                .isEqualTo(plan);
    }

    @Test
    void aScanHasTheColumnsThatAreReadAndItsKey() {
        RetainPlan plan = (RetainPlan)
                plan(
                        "select t.y from (select * from a where x > 0) t join bag on bag.y = t.y where exists (select * from b)");
        assertThat(plan.scans())
                .extracting(Relation.Scan::columns)
                .containsExactly(List.of(0, 1, 2), List.of(1), List.of(0));
    }

    @Test
    void aGroupedPrimaryKeyAloneTellsGroupsApart() {
        RetainPlan plan = (RetainPlan) plan("select a.x, count(*) from a join b on b.a_id = a.id group by a.id");
        assertThat(((Relation.Group) plan.relation()).keys()).hasSize(2);
        assertThat(plan.relation().key()).containsExactly(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select max(x) from a                         | true
            select x from a group by x limit 1           | true
            select distinct x from a                     | false
            select m from (select max(x) m from a) whole | false
            """)
    void onlyTheOutermostSelectMakesItAnAggregate(String sql, boolean aggregates) {
        assertThat(((RetainPlan) plan(sql)).aggregates()).isEqualTo(aggregates);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select x from a order by y",
                "select x from a limit all offset 0",
                "select x from (select * from a order by y) t",
                "select n from (select count(*) n, max(x) from a) t"
            })
    void theseNeedNoHeldRows(String sql) {
        assertThat(plan(sql)).isInstanceOf(SelectPlan.class);
    }

    @Test
    void thirtyTwoTablesAreTheMost() {
        IntFunction<String> joining = tables -> "select 1 from a"
                + IntStream.range(1, tables)
                        .mapToObj(i -> " join a t" + i + " using (id)")
                        .collect(Collectors.joining());
        assertThat(((RetainPlan) plan(joining.apply(32))).scans()).hasSize(32);
        assertRefused(joining.apply(33), "NEEDS_REREAD", "more than 32 tables");
        assertRefused(
                "select 1 from a where true" + " and exists (select from b)".repeat(32),
                "NEEDS_REREAD",
                "more than 32 tables");
    }

    @Test
    void withQueriesThatDoubleAreRefusedEarly() {
        String doubling = IntStream.range(0, 60)
                .mapToObj(i -> ", w%d as (select id from w%d l join w%2$d r using (id))".formatted(i + 1, i))
                .collect(Collectors.joining("", "with w0 as (select id from a)", " select id from "));
        assertRefused(doubling + "w60", "NEEDS_REREAD", "more than 32 tables");
        assertThat(plan(doubling + "w0")).isInstanceOf(SelectPlan.class);
    }

    @Test
    void deepAndExplodingPlansAreRefused() {
        String nested = "select x from a";
        String doubled = "select x from a";
        for (int i = 0; i < 100; i++) {
            nested = "select distinct x from (" + nested + ") t group by x limit 5";
            doubled = i < 30 ? "select x + x as x from (" + doubled + ") t group by 1" : doubled;
        }
        assertRefused(nested, "NEEDS_REREAD", "more than 256");
        assertRefused("select x from (" + doubled + ") t where x > 0", "LIMIT_EXCEEDED", "500,000");
    }

    private static void assertRefused(String sql, String code, String words) {
        assertThatThrownBy(() -> plan(sql)).hasMessageStartingWith(code).hasMessageContaining(words);
    }
}
