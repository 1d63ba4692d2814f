package io.rowcast.internal.sql;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import java.util.ArrayList;
import java.util.List;

/** A query's plan, with the rows and cells that it was made from. */
final class Resolved {

    private final Rows rows;
    private final List<Cell> outputs;
    private final SelectPlan plan;

    Resolved(Rows rows, boolean wildcard, ExpressionRules rules) {
        this.rows = rows;
        // What follows goes through every expression.
        PlanSize size = new PlanSize();
        rows.conditions().forEach(condition -> size.count(condition.expr()));
        rows.columns().forEach(column -> size.count(column.expr()));
        Groups groups = rows.groups();
        GroupLayout layout = groups == null ? null : new GroupLayout(rows, groups, rules);
        this.outputs = layout == null ? rows.columns() : layout.inputs();
        List<Expr> onTable = new ArrayList<>();
        List<Expr> onWindows = new ArrayList<>();
        for (Cell condition : rows.conditions()) {
            List<Expr> conjuncts = condition.expr() instanceof Expr.Junction and && and.all()
                    ? and.children()
                    : List.of(condition.expr());
            conjuncts.forEach(conjunct -> (readsWindow(conjunct) ? onWindows : onTable).add(conjunct));
        }
        Rows.Window window = rows.window();
        this.plan = new SelectPlan(
                rows.table(),
                Conditions.all(onTable),
                window == null
                        ? null
                        : new WindowPlan(window.plan().time(), window.plan().windows(), Conditions.all(onWindows)),
                outputs.stream()
                        .map(cell -> new SelectPlan.Output(cell.name(), cell.expr()))
                        .toList(),
                wildcard,
                layout == null ? null : layout.grouping());
        PlanSize.check(plan);
    }

    SelectPlan plan() {
        return plan;
    }

    Rows rows() {
        return rows;
    }

    /** One for each of {@link SelectPlan#cells}. */
    List<Cell> cells() {
        List<Cell> stored = new ArrayList<>(Rows.of(rows.table(), List.of()).columns());
        Rows.Window window = rows.window();
        if (window != null) {
            stored.add(window.start());
        }
        List<Cell> cells = new ArrayList<>(outputs);
        plan.cells().stream()
                .skip(outputs.size())
                .forEach(key -> cells.add(stored.get(((Expr.ColumnRef) key).position())));
        return cells;
    }

    private boolean readsWindow(Expr expr) {
        for (Expr child : expr.children()) {
            if (readsWindow(child)) {
                return true;
            }
        }
        return expr instanceof Expr.ColumnRef column
                && column.position() >= rows.table().columns().size();
    }
}
