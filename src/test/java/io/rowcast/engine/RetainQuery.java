package io.rowcast.engine;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A generated query, and how to hold a result to the database's. Where that may choose, among ties or among spellings of
 * one value, any choice passes that the witness has.
 *
 * @param plain the same query without binds and windows
 * @param decided the part of a row that does not depend on such a choice
 * @param witness gives all the rows that could be chosen; null if there is no choice
 */
record RetainQuery(
        Query query,
        String plain,
        UnaryOperator<List<@Nullable String>> decided,
        @Nullable String witness,
        Set<Shape> shapes,
        Set<RetainTable> tables) {
    enum Shape {
        TOP,
        OFFSET,
        TIES,
        ORDERED,
        MIN_MAX,
        DISTINCT_AGGREGATE,
        DISTINCT,
        GROUPS,
        TOP_OF_GROUPS,
        TOP_OF_JOIN,
        GROUPS_OF_JOIN,
        SPELLINGS,
        INNER_JOIN,
        LEFT_JOIN,
        SELF_JOIN,
        THREE_TABLES,
        RESIDUAL,
        COMPUTED_NULLABLE_SIDE,
        IN,
        EXISTS,
        NOT_EXISTS,
        WINDOW_UNDER_JOIN,
        KEYLESS,
        DEFERRED_KEY,
        ROWWISE,
        FRAGILE
    }

    /** The database's result at one commit. */
    final class Answer {
        private final List<List<@Nullable String>> rows;
        private final Map<List<@Nullable String>, Integer> counts;
        private final @Nullable Map<List<@Nullable String>, Integer> choices;

        private Answer(SampleDatabase database) throws SQLException {
            rows = database.table(plain).stream().map(decided).toList();
            counts = count(rows);
            choices = witness == null ? null : count(database.table(witness));
        }

        boolean isEmpty() {
            return rows.isEmpty();
        }

        boolean allows(List<List<@Nullable String>> held) {
            return held.size() == rows.size()
                    && count(held.stream().map(decided).toList()).equals(counts)
                    && invented(held).isEmpty();
        }

        boolean hasOrderOf(List<List<@Nullable String>> held) {
            return rows.equals(held.stream().map(decided).toList());
        }

        String differenceFrom(List<List<@Nullable String>> held) {
            List<List<@Nullable String>> missing = new ArrayList<>(rows);
            List<List<@Nullable String>> surplus = new ArrayList<>(held);
            surplus.removeIf(row -> missing.remove(decided.apply(row)));
            return "lacks " + missing + ", should not have " + surplus + ", and has made up " + invented(held);
        }

        private List<List<@Nullable String>> invented(List<List<@Nullable String>> held) {
            return choices == null
                    ? List.of()
                    : count(held).entrySet().stream()
                            .filter(row -> row.getValue() > choices.getOrDefault(row.getKey(), 0))
                            .map(Map.Entry::getKey)
                            .toList();
        }

        private static Map<List<@Nullable String>, Integer> count(List<List<@Nullable String>> rows) {
            Map<List<@Nullable String>, Integer> counts = new HashMap<>();
            rows.forEach(row -> counts.merge(row, 1, Integer::sum));
            return counts;
        }
    }

    /** One spelling for each value of the writer's that has several. */
    static List<@Nullable String> respelled(List<@Nullable String> row) {
        return Arrays.asList(row.stream()
                .map(cell -> cell == null
                        ? null
                        : cell.replaceFirst("\\.0+$|(?<=\\.5)0$|^-(?=0$)", "").replace("24:00:00", "1 day"))
                .toArray(String[]::new));
    }

    /** Null if the database divides by zero. */
    @Nullable
    Answer answer(SampleDatabase database) throws SQLException {
        try {
            return new Answer(database);
        } catch (SQLException e) {
            if (has(Shape.FRAGILE) && "22012".equals(e.getSQLState())) {
                return null;
            }
            throw new SQLException(plain, e);
        }
    }

    boolean has(Shape shape) {
        return shapes.contains(shape);
    }

    @Override
    public String toString() {
        return query.sql() + (query.sql().equals(plain) ? "" : "\n  as " + plain);
    }
}
