package io.rowcast.internal.plan;

import io.rowcast.internal.catalog.TableDefinition;
import java.util.List;

/**
 * A filter and a projection over one table.
 *
 * @param filter a boolean; {@link Expr#TRUE} without a WHERE clause
 * @param wildcard whether the select list is a lone {@code *}
 */
public record SelectPlan(TableDefinition table, Expr filter, List<Output> outputs, boolean wildcard) {

    public SelectPlan {
        outputs = List.copyOf(outputs);
    }

    /** A result column, under the name that the database would give it. */
    public record Output(String name, Expr value) {}
}
