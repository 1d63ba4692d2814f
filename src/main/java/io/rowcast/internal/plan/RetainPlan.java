package io.rowcast.internal.plan;

import java.util.List;

/**
 * A query that is kept from rows which the engine holds.
 *
 * @param outputs the result's columns, over a row of the relation
 * @param aggregates whether its outermost SELECT aggregates or has GROUP BY, so that it starts with its current value
 */
public record RetainPlan(Relation relation, List<SelectPlan.Output> outputs, boolean aggregates) implements QueryPlan {

    public RetainPlan {
        outputs = List.copyOf(outputs);
    }

    /** Each place that names a table, from left to right. */
    public List<Relation.Scan> scans() {
        return relation.all()
                .filter(Relation.Scan.class::isInstance)
                .map(Relation.Scan.class::cast)
                .toList();
    }

    /** Whether each row of the result follows from one row of one table, whatever the others are. */
    public boolean isRowwise() {
        return relation.all()
                .noneMatch(step -> step instanceof Relation.Join
                        || step instanceof Relation.Group
                        || (step instanceof Relation.Top top && top.isBounded()));
    }
}
