package io.rowcast.internal.compile;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.operator.Programs;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.template.Binder;
import io.rowcast.internal.template.Lifted;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The ORDER BY of a query that needs no held rows. It is no part of the result, which other orders share.
 *
 * @param identity equal for queries that have the same order, if they have the same result
 * @param ofCells as {@link SelectPlan.Order#ofCells}
 */
public record SnapshotOrder(Object identity, List<Relation.Top.Sort> ofCells) {

    /** For each of a query's sets of binds, its order; null if it has none. */
    static Function<@Nullable Object[], @Nullable SnapshotOrder> of(SelectPlan.Order order, ValueRules values) {
        if (order.items().isEmpty()) {
            return binds -> null;
        }
        List<Lifted> lifted =
                order.items().stream().map(item -> Lifted.from(item.value())).toList();
        List<SelectPlan.Order.Item> directions = order.items().stream()
                .map(item -> new SelectPlan.Order.Item(
                        Expr.Constant.TRUE, item.collation(), item.descending(), item.nullsFirst()))
                .toList();
        Programs programs = new Programs(lifted);
        Binder binder = new Binder(lifted, values);
        return binds ->
                new SnapshotOrder(List.of(directions, new Bound(programs, binder.bind(binds))), order.ofCells());
    }

    /** The same rows of a result, in this order. */
    public Consumer<Consumer<@Nullable Object[]>> sorted(Consumer<Consumer<@Nullable Object[]>> rows) {
        Relation.Top.Sort[] sorts = ofCells.toArray(Relation.Top.Sort[]::new);
        return action -> {
            List<@Nullable Object[]> all = new ArrayList<>();
            rows.accept(all::add);
            all.sort((one, other) -> Relation.Top.Sort.compare(sorts, one, other));
            all.forEach(action);
        };
    }
}
