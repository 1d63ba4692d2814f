package io.rowcast.internal.sql.layout;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.sql.bind.Cell;
import io.rowcast.internal.sql.bind.CellRefs;
import io.rowcast.internal.sql.bind.Groups;
import io.rowcast.internal.sql.bind.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Lays out a grouping's input row and group row. An aggregate that nothing reads is left out, and equal ones are one. */
final class GroupLayout {

    private final Groups groups;
    private final ExpressionRules rules;
    private final List<Cell> inputs = new ArrayList<>();
    private final List<Grouping.Key> keys = new ArrayList<>();
    private final List<Integer> decidingKeys = new ArrayList<>();
    private final List<Aggregate> aggregates = new ArrayList<>();
    private final Map<Integer, Integer> inputByNumber = new HashMap<>();
    private final Map<Aggregate, Integer> placeByAggregate = new HashMap<>();

    /** From the number of a cell of the {@link Groups} to its position in a group's row. */
    private final Map<Integer, Integer> places = new HashMap<>();

    /** @param input the rows that are grouped */
    GroupLayout(Groups groups, Step input, ExpressionRules rules) {
        this.groups = groups;
        this.rules = rules;
        Set<Expr> decided = DecidedCells.among(
                groups.keys().values().stream()
                        .filter(Groups.Key::written)
                        .map(key -> key.cell().expr())
                        .toList(),
                input);
        groups.keys().forEach((cell, key) -> {
            if (key.written() && !decided.contains(key.cell().expr())) {
                decidingKeys.add(keys.size());
            }
            places.put(cell, addKey(key.cell(), key.comparison()));
        });
    }

    /** Lays out all that a query on one table reads. */
    Grouping grouping(List<Cell> columns, Expr having, Step.@Nullable Window window) {
        int end = window == null ? -1 : keyOf(window.end());
        if (window != null && keyOf(window.start()) >= 0 && end < 0) {
            end = addKey(window.end(), rules.aggregates().key(window.end().value()));
        }
        List<SelectPlan.Output> outputs = columns.stream()
                .map(column -> new SelectPlan.Output(column.name(), placed(column.expr())))
                .toList();
        List<Expr> selected = outputs.stream().map(SelectPlan.Output::value).toList();
        Expr kept = placed(having);
        List<Integer> resultKey = resultKey(window, key -> SelectPlan.positionOf(key, selected) >= 0);
        return new Grouping(keys(), aggregates(), kept, outputs, resultKey, end);
    }

    /** The position of a key or an aggregate in a group's row. */
    int place(int cell) {
        return places.computeIfAbsent(cell, this::addAggregate);
    }

    Expr placed(Expr expr) {
        return CellRefs.replace(expr, cell -> new Expr.ColumnRef(place(cell.position()), cell.type()));
    }

    /** The keys, then the aggregates' other inputs. */
    List<Cell> inputs() {
        return inputs;
    }

    List<Grouping.Key> keys() {
        return List.copyOf(keys);
    }

    List<Aggregate> aggregates() {
        return List.copyOf(aggregates);
    }

    /** The keys that tell groups apart. A window's end adds nothing to its start, so it counts only if it is selected. */
    List<Integer> resultKey(Step.@Nullable Window window, IntPredicate selected) {
        int end = window == null || keyOf(window.start()) < 0 ? -1 : keyOf(window.end());
        return decidingKeys.stream()
                .filter(key -> key != end || selected.test(key))
                .toList();
    }

    private int keyOf(Cell bound) {
        int input = inputByNumber.getOrDefault(groups.numbers().of(bound.expr()), -1);
        return input < keys.size() ? input : -1;
    }

    private int addKey(Cell cell, Grouping.Key key) {
        keys.add(key);
        return input(cell);
    }

    private int input(Cell cell) {
        return inputByNumber.computeIfAbsent(groups.numbers().of(cell.expr()), unseen -> {
            inputs.add(cell);
            return inputs.size() - 1;
        });
    }

    private int addAggregate(int cell) {
        Groups.Call call = Objects.requireNonNull(groups.calls().get(cell));
        Cell argument = call.argument();
        Aggregate aggregate = call.typed(argument == null ? Aggregate.ROWS : input(argument), rules);
        return placeByAggregate.computeIfAbsent(aggregate, unseen -> {
            aggregates.add(aggregate);
            return keys.size() + aggregates.size() - 1;
        });
    }
}
