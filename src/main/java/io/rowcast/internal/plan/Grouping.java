package io.rowcast.internal.plan;

import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Folds rows into groups. A group's row is its keys, then the value of each aggregate.
 *
 * @param keys one for each of an input row's first cells. Without any, there is exactly one group, even of no rows
 * @param having a boolean over a group's row; {@link Expr#TRUE} without a HAVING clause
 * @param outputs the result's columns, over a group's row
 * @param resultKey the keys that tell result rows apart. Any other is a function of them in any one state of the table
 * @param windowEnd the key that is {@code window_end}, which is one whenever {@code window_start} is; else -1
 */
public record Grouping(
        List<Key> keys,
        List<Aggregate> aggregates,
        Expr having,
        List<SelectPlan.Output> outputs,
        List<Integer> resultKey,
        int windowEnd) {

    /** Of a result's row: the outputs, then the keys that tell rows apart and are not among them. */
    public List<Expr> cells() {
        List<Expr> cells =
                new ArrayList<>(outputs.stream().map(SelectPlan.Output::value).toList());
        for (int key : resultKey) {
            if (SelectPlan.positionOf(key, cells) < 0) {
                cells.add(new Expr.ColumnRef(key, keys.get(key).type()));
            }
        }
        return cells;
    }

    /** The first aggregate of each input whose values must be held. A row of totals has those values after its keys. */
    public List<Aggregate> holders() {
        Map<Integer, Aggregate> byInput = new TreeMap<>();
        aggregates.stream().filter(one -> !one.isFolded()).forEach(one -> byInput.putIfAbsent(one.input(), one));
        return List.copyOf(byInput.values());
    }

    /**
     * One GROUP BY value.
     *
     * @param equality set if values that print differently can be equal, as 1.0 and 1.00 are
     */
    public record Key(SqlType type, @Nullable Ordering equality) {}
}
