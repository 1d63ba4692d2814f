package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Written and enumerated expressions have the database's names, types and values, or are refused as it refuses. */
class QueryAgreementTest {

    private static final int ROWS = 22;

    @Test
    void servesEveryListedExpression() throws SQLException {
        List<String> lists = SampleDatabase.lines("served-expressions.txt");

        // A line break ends a comment. Each item runs alone too, so that one that raises does not hide the others.
        List<String> items = lists.stream()
                .flatMap(list -> list.contains("$") || list.contains("\\") ? Stream.of(list) : items(list))
                .map(item -> item + "\n")
                .toList();
        DifferentialRun run = run(items);

        assertThat(run.refusals()).isEmpty();
        assertThat(items.stream().map(SampleQuery::selecting).map(SampleQuery::inlined))
                .isSubsetOf(run.followed().stream().map(SampleQuery::inlined).toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%s = %s",
                "%s < %s",
                "coalesce(%s, %s)",
                "nullif(%s, %s)",
                "%s + %s",
                "%s - %s",
                "%s * %s",
                "%s || %s"
            })
    void resolvesEachPairOfTypes(String form) throws SQLException {
        List<String> operands = Stream.concat(
                        Arrays.stream(SampleColumn.values())
                                .filter(column -> column != SampleColumn.IP)
                                .map(SampleColumn::sqlName),
                        Stream.of("null"))
                .toList();

        DifferentialRun run = run(operands.stream()
                .flatMap(left -> operands.stream().map(right -> String.format(form, left, right)))
                .toList());

        assertThat(run.followed().size())
                .isGreaterThan(Math.max(50, 4 * run.refusals().size()));
    }

    /** Splits a select list at the commas outside parentheses, brackets and quotes. */
    private static Stream<String> items(String list) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        boolean quoted = false;
        for (int i = 0; i < list.length(); i++) {
            char next = list.charAt(i);
            quoted ^= next == '\'';
            depth += quoted ? 0 : "([".indexOf(next) >= 0 ? 1 : ")]".indexOf(next) >= 0 ? -1 : 0;
            if (next == ',' && depth == 0 && !quoted) {
                items.add(list.substring(start, i));
                start = i + 1;
            }
        }
        items.add(list.substring(start));
        return items.stream();
    }

    private static DifferentialRun run(List<String> expressions) throws SQLException {
        try (SampleDatabase database = new SampleDatabase("America/New_York")) {
            DifferentialRun run = new DifferentialRun(database);
            for (String expression : expressions) {
                run.follow(SampleQuery.selecting(expression));
            }
            run.dispatch(new SampleWriter(database).insertInTurn(ROWS));
            assertThat(run.differences()).isEmpty();
            return run;
        }
    }
}
