package io.rowcast.internal.sql.layout;

import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's plan as one SELECT on its table, without grouping. A placeholder's text is the number of its use.
 *
 * @param plan its binds' indexes are those numbers too, so that each use has a type of its own
 * @param binds for each use, the index of its bind
 * @param cells a select list of {@link SelectPlan#cells}, named {@code c0}, {@code c1} and so on
 * @param source the FROM clause and the WHERE clause, to which more can be added with AND
 * @param order an ORDER BY clause, or nothing
 * @param window null if the plan has none
 */
public record FlatSelect(
        SelectPlan plan,
        List<Integer> binds,
        List<Token> cells,
        List<Token> source,
        List<Token> order,
        @Nullable WindowColumns window) {

    /** The SQL for a window's time column and for its end. */
    public record WindowColumns(String time, String end) {}
}
