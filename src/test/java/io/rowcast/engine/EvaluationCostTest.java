package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No query can make one evaluation take much memory or time, and large cells are still served. */
class EvaluationCostTest {

    private final EngineFixture db = new EngineFixture("create table t (id int primary key, s text, n numeric)");
    private final Table table = db.table("t");

    static Stream<String> costlyConstants() {
        return Stream.of(
                "s = repeat('x', 16000000)",
                times(100, "s = lpad('', 1000000 + #)", " or "),
                "s = 'x'::char(10000000)::text || repeat('y', 10000000)",
                "n in (" + times(5000, "1e999 + #", ", ") + ")",
                "n = repeat('9', 100000)::numeric",
                times(100, "id = length(md5(repeat('#', 500000)))", " or "));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("costlyConstants")
    void refusesConstantsAtRegistration(String condition) {
        assertThatThrownBy(() -> db.subscribe("a", "select id from t where " + condition))
                .hasMessageStartingWith("LIMIT_EXCEEDED")
                .hasMessageContaining("which is the limit");
    }

    @Test
    void countsABindEachTimeThatItIsUsed() {
        String large = "x".repeat(3_000_000);
        db.subscribe("once", "select id from t where s = $1", large);

        assertThatThrownBy(() -> db.subscribe("often", "select " + times(1000, "$1", ", ") + " from t", large))
                .hasMessageStartingWith("LIMIT_EXCEEDED");
    }

    @Test
    void leavesAHugeExponentToTheDatabase() {
        for (Query query : List.of(
                Query.of("select id from t where n = 1e131071"),
                Query.of("select id from t where n = ?", new BigDecimal("1e131071")))) {
            assertThatThrownBy(() -> db.engine.register("a", query))
                    .hasMessageStartingWith("NEEDS_REREAD")
                    .hasMessageContaining("exponent");
        }
    }

    static Stream<String> costlyForARow() {
        return Stream.of(
                "select repeat(s, 10000) from t",
                "select " + times(1000, "lpad(s, 100000 + #)", ", ") + " from t",
                "select " + times(1600, "s || s || '#'", ", ") + " from t",
                "select " + "replace(".repeat(20) + "s" + ", '9', '999')".repeat(20) + " from t",
                "select array[" + times(5000, "s", ", ") + "] from t",
                "select array[" + times(500, "s", ", ") + "]::char(10000000)[] from t",
                "select repeat(s, 100)::numeric from t",
                "select s::numeric" + " * s::numeric".repeat(100) + " from t",
                "select " + times(100, "power(n / 7.0, 1000 - #)", ", ") + " from t",
                "select id from t where " + times(10_000, "s like '%x#%'", " or "),
                "select id from t where " + times(5_000, "strpos(s, 'x#') > id", " or "),
                "select id from t where id = 1 and " + times(10, "length(lpad(s, 50000#)) > id", " and "),
                "select id from t where s like any (array[" + times(10_000, "'%x#%'", ", ") + "])",
                "select id from t where ('[' || repeat(id || ',', 10000) || '0]')::jsonb @> '["
                        + times(10_000, "0", ",") + "]'");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("costlyForARow")
    void failsOnlyTheSubscriptionThatCostsTooMuch(String sql) {
        db.subscribe("costly", sql);
        db.subscribe("modest", "select length(s) from t");

        Outcome outcome = db.outcome(table.insert(1, "9".repeat(1000), 1));

        assertThat(EngineFixture.lines(outcome)).containsExactly("modest INSERTED {length=1000}", "costly failed");
        assertThat(outcome.failures().get(0).toString()).contains("limit");
    }

    @Test
    void sharesNoFailureBetweenQueriesOfOneTemplate() {
        String sql = "select id from t where length(repeat(s, ?) || upper(s)) > id";
        db.subscribe("costly", sql, 10_000);
        db.subscribe("modest", sql, 1);
        db.subscribe("costly too", sql, 10_001);

        assertThat(db.commit(table.insert(1, "x".repeat(1000), 1)))
                .containsExactlyInAnyOrder("modest INSERTED {id=1}", "costly failed", "costly too failed");
    }

    @Test
    void servesCellsFarLargerThanTheAllowance() {
        db.subscribe("a", "select length(replace(upper(s), 'X', 'y')), scale(n + 1) from t where s like '%xx%'");
        BigDecimal longest = BigDecimal.TEN
                .pow(131_000)
                .subtract(BigDecimal.ONE)
                .movePointLeft(7)
                .negate();
        RowChange large = table.insert(1, "x".repeat(5_000_000), longest.toPlainString());

        assertThat(large.delta().added()).endsWith(longest);
        assertThat(db.commit(large)).containsExactly("a INSERTED {length=5000000, scale=7}");
    }

    @Test
    void servesALongList() {
        db.subscribe("a", "select id from t where s = any(?)", Collections.nCopies(500_000, "0123456789"));

        assertThat(db.commit(table.insert(1, "0123456789", 1))).containsExactly("a INSERTED {id=1}");
    }

    /** A {@code #} becomes the copy's number. */
    private static String times(int count, String part, String separator) {
        return IntStream.range(0, count)
                .mapToObj(i -> part.replace("#", String.valueOf(i)))
                .collect(Collectors.joining(separator));
    }
}
