package io.rowcast.internal.sql.bind;

import java.util.List;

/**
 * A typed query, from which either kind of plan is made.
 *
 * @param wildcard whether the select list is a lone {@code *} on a table itself
 * @param aggregates whether it aggregates or has GROUP BY, other than in a subquery
 * @param ordered whether it has an ORDER BY of its own that no LIMIT or OFFSET has taken up
 */
public record Resolved(Rows rows, boolean wildcard, boolean aggregates, boolean ordered, Binding binding) {

    public Resolved named(List<String> names) {
        return new Resolved(rows.renamed("", names), wildcard, aggregates, ordered, binding);
    }

    /** What its snapshots are sorted by. A value that reads no cell sorts nothing. */
    public List<Sort> order() {
        return rows.order().stream()
                .filter(sort -> ordered && !CellRefs.in(sort.value().expr()).isEmpty())
                .toList();
    }
}
