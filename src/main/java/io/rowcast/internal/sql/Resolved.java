package io.rowcast.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A typed query, from which either kind of plan is made.
 *
 * @param wildcard whether the select list is a lone {@code *} on a table itself
 * @param aggregates whether it aggregates or has GROUP BY, other than in a subquery
 * @param ordered whether it has an ORDER BY of its own that no LIMIT or OFFSET has taken up
 */
record Resolved(Rows rows, boolean wildcard, boolean aggregates, boolean ordered, Binding binding) {

    Resolved named(List<String> names) {
        return new Resolved(rows.renamed("", names), wildcard, aggregates, ordered, binding);
    }

    /** Null if it needs held rows. */
    @Nullable
    SingleTable singleTable() {
        return SingleTable.of(this);
    }

    /** What its snapshots are sorted by. A value that reads no cell sorts nothing. */
    List<Sort> order() {
        return rows.order().stream()
                .filter(sort -> ordered && !CellRefs.in(sort.value().expr()).isEmpty())
                .toList();
    }

    RelationLayout retained() {
        Step step = order().isEmpty() ? rows.step() : new Step.Top(rows.step(), order(), null, null);
        return new RelationLayout(Pushdown.of(step), rows.columns(), aggregates, binding.rules);
    }
}
