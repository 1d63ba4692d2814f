package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries just within the limits pass through every stage of the engine. */
class LargeQueryTest {

    private final Catalog catalog = Catalog.fromDdl("create table t (a integer primary key, s text)");

    static Stream<String> conditionsTrueOnlyFor7() {
        return Stream.of(
                numbers(10_000).collect(Collectors.joining(", ", "a in (", ")")),
                numbers(2000).map(number -> "a = " + number).collect(Collectors.joining(" or ")),
                numbers(2000).map(number -> "(a, 1) = (" + number + ", 1)").collect(Collectors.joining(" or ")),
                numbers(2000).map(number -> "a + 1 <> " + number).collect(Collectors.joining(" and ")),
                nested("(", "a = 7", ")"),
                nested("(a > 0 and (a < 0 or ", "a = 7", "))", 64),
                nested("not (", "a = 7", ")"),
                nested("(", "a", " + 1)") + " = 135",
                nested("abs(", "a", ")") + " = 7",
                nested("coalesce(", "a", ", 0)") + " = 7",
                nested("cast(", "a", " as bigint)") + " = 7",
                nested("case when ", "a = 7", " then true end"),
                nested("case when a > 0 then ", "a = 7", " end"),
                nested("true in (", "a = 7", ")"),
                nested("true between true and (", "a = 7", ")"),
                nested("trim(", "s", ")") + " = '7'",
                nested("substring(", "s", " from 1)") + " = '7'",
                nested("(array[", "a", "])[1]", 64) + " = 7",
                "a" + " + 0".repeat(390) + " = 7",
                "a" + "::int".repeat(390) + " = 7",
                "(a" + ", 0".repeat(190) + ") between (7" + ", 0".repeat(190) + ") and (7" + ", 0".repeat(190) + ")",
                "s" + " || ''".repeat(390) + " = '7'",
                "s" + "::varchar(9)::char(8)".repeat(195) + " = '7'",
                "a = 7" + " is true".repeat(390),
                "not ".repeat(390) + "a = 7");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("conditionsTrueOnlyFor7")
    void matches(String condition) {
        assertThat(matchingKeys(Query.of("select a from t where " + condition))).containsExactly(7);
    }

    /** Comparing two plans and judging a row without the index both recurse further than matching does. */
    @ParameterizedTest(name = "{index}")
    @MethodSource("conditionsTrueOnlyFor7")
    void isDeduplicatedLeftUnansweredAndUnregistered(String condition) {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        String sql = "select a, " + condition + " from t where " + condition;
        Registration first = engine.register("large", Query.of(sql));
        RowChange unknown = catalog.table("t").insert(RowChange.MISSING, RowChange.MISSING);

        assertThat(engine.register("large", Query.of(sql + " "))).isSameAs(first);
        assertThat(engine.describe(Query.of(sql)).columnsRead()).isNotEmpty();
        assertThat(engine.dispatch(Transaction.of("0/1", unknown)).unanswered()).hasSize(1);
        assertThat(engine.unregisterQuery(Query.of(sql))).isOne();
        assertThat(engine.dispatch(Transaction.of("0/2", unknown)).unanswered()).isEmpty();
    }

    @Test
    void takesTheMostBinds() {
        Object[] binds = numbers(65_535).map(Integer::valueOf).toArray();
        String placeholders = String.join(",", Collections.nCopies(binds.length, "?"));

        assertThat(matchingKeys(Query.of("select a from t where a in (" + placeholders + ")", binds)))
                .containsExactly(7);
    }

    @Test
    void leavesAQueryThatIsSlowToParseToTheDatabase() {
        String list = numbers(100_000).collect(Collectors.joining(", ", "a in (-8, ", ")"));
        String run = numbers(30_000).map(number -> "a = " + number).collect(Collectors.joining(" or "));

        assertThat(matchingKeys(Query.of("select a from t where " + list))).containsExactly(7);
        assertThatThrownBy(() -> matchingKeys(Query.of("select a from t where " + run)))
                .hasMessageStartingWith("NEEDS_REREAD")
                .hasMessageContaining("50,000 tokens");
    }

    private List<@Nullable Object> matchingKeys(Query query) {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("large", query);
        Table table = catalog.table("t");
        return engine.dispatch(Transaction.of("0/1", table.insert(7, "7"), table.insert(8, "8"))).batches().stream()
                .flatMap(batch -> batch.changes().stream())
                .map(change -> change.key().get(0))
                .toList();
    }

    private static Stream<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(i -> String.valueOf(2 * i + 1));
    }

    private static String nested(String opening, String core, String closing) {
        return nested(opening, core, closing, 128);
    }

    private static String nested(String opening, String core, String closing, int depth) {
        return opening.repeat(depth) + core + closing.repeat(depth);
    }
}
