package io.rowcast.internal.sql.layout;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.sql.bind.Binding;
import io.rowcast.internal.sql.bind.ExprNumbers;
import io.rowcast.internal.sql.bind.Sort;
import io.rowcast.internal.type.Ordering;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans the ORDER BY of a query that needs no held rows. */
final class ResultOrder {

    private ResultOrder() {}

    /**
     * @param sorts whose values are over the same row as the cells
     * @param cells those of a result's row
     */
    static SelectPlan.Order of(List<Sort> sorts, List<Expr> cells, Binding binding) {
        List<SelectPlan.Order.Item> items = sorts.stream()
                .map(sort -> new SelectPlan.Order.Item(
                        sort.value().expr(), sort.value().value().collation(), sort.descending(), sort.nullsFirst()))
                .toList();
        ExprNumbers numbers = new ExprNumbers(binding.bindOf);
        List<Integer> ofCells = numbers.ofAll(cells);
        List<Relation.Top.Sort> sortable = new ArrayList<>();
        for (Sort sort : sorts) {
            int cell = ofCells.indexOf(numbers.of(sort.value().expr()));
            Ordering ordering = cell < 0 ? null : ordering(sort, binding.rules);
            if (ordering == null) {
                return new SelectPlan.Order(items, List.of());
            }
            sortable.add(new Relation.Top.Sort(cell, ordering, sort.descending(), sort.nullsFirst()));
        }
        return new SelectPlan.Order(items, sortable);
    }

    private static @Nullable Ordering ordering(Sort sort, ExpressionRules rules) {
        try {
            return rules.order(sort.value().value());
        } catch (RowcastException onlyTheDatabaseCan) {
            return null;
        }
    }
}
