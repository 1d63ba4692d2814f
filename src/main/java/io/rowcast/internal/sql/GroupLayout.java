package io.rowcast.internal.sql;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.SelectPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lays out a grouping's input row and group row. An aggregate that nothing reads is left out, and equal ones are one. */
final class GroupLayout {

    private final Groups groups;
    private final ExpressionRules rules;
    private final List<Cell> inputs = new ArrayList<>();
    private final List<Grouping.Key> keys = new ArrayList<>();
    private final List<Aggregate> aggregates = new ArrayList<>();
    private final Map<Integer, Integer> inputByNumber = new HashMap<>();
    private final Map<Aggregate, Integer> placeByAggregate = new HashMap<>();

    /** From a position among the cells of the {@link Groups} to that in a group's row. */
    private final Map<Integer, Integer> places = new HashMap<>();

    private final Grouping grouping;

    GroupLayout(Rows rows, Groups groups, ExpressionRules rules) {
        this.groups = groups;
        this.rules = rules;
        List<Integer> resultKey = new ArrayList<>();
        groups.keys().forEach((position, key) -> {
            if (key.written()) {
                resultKey.add(keys.size());
            }
            places.put(position, addKey(key.cell(), key.comparison()));
        });
        Rows.Window window = rows.window();
        int start = window == null ? -1 : keyOf(window.start());
        int end = window == null ? -1 : keyOf(window.end());
        if (window != null && start >= 0 && end < 0) {
            end = addKey(window.end(), rules.aggregates().key(window.end().value()));
        }
        List<SelectPlan.Output> outputs = rows.columns().stream()
                .map(column -> new SelectPlan.Output(column.name(), placed(column.expr())))
                .toList();
        Expr having = placed(Conditions.all(rows.having()));
        if (start >= 0 && !selects(outputs, end)) {
            resultKey.remove(Integer.valueOf(end));
        }
        this.grouping =
                new Grouping(List.copyOf(keys), List.copyOf(aggregates), having, outputs, List.copyOf(resultKey), end);
    }

    Grouping grouping() {
        return grouping;
    }

    /** The keys, then the aggregates' other inputs. */
    List<Cell> inputs() {
        return inputs;
    }

    private static boolean selects(List<SelectPlan.Output> outputs, int key) {
        return outputs.stream()
                .anyMatch(output -> output.value() instanceof Expr.ColumnRef cell && cell.position() == key);
    }

    private int keyOf(Cell bound) {
        return inputByNumber.getOrDefault(groups.numbers().of(bound.expr()), -1);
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

    private Expr placed(Expr expr) {
        if (expr instanceof Expr.ColumnRef cell) {
            return new Expr.ColumnRef(places.computeIfAbsent(cell.position(), this::addAggregate), cell.type());
        }
        List<Expr> operands = new ArrayList<>();
        for (Expr child : expr.children()) {
            operands.add(placed(child));
        }
        return expr.withChildren(operands);
    }

    private int addAggregate(int position) {
        Groups.Call call = Objects.requireNonNull(groups.calls().get(position));
        Cell argument = call.argument();
        Aggregate aggregate = argument == null
                ? rules.aggregates().aggregate(call.name(), null, Aggregate.ROWS)
                : rules.aggregates().aggregate(call.name(), argument.value(), input(argument));
        return placeByAggregate.computeIfAbsent(aggregate, unseen -> {
            aggregates.add(aggregate);
            return keys.size() + aggregates.size() - 1;
        });
    }
}
