package io.rowcast.internal.sql.bind;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.syntax.Syntax;

/**
 * Bounds a plan as later passes see it. BETWEEN, IN, NULLIF and a simple CASE repeat an operand, and a virtual table's
 * column stands for its expression, so a short query can stand for a huge tree.
 */
public final class PlanSize {

    private static final int MAX_NODES = 500_000;

    private int nodes;

    public static void check(SelectPlan plan) {
        PlanSize size = new PlanSize();
        size.count(plan.filter());
        plan.outputs().forEach(output -> size.count(output.value()));
        WindowPlan window = plan.window();
        if (window != null) {
            size.count(window.time());
            size.count(window.filter());
        }
        Grouping grouping = plan.grouping();
        if (grouping != null) {
            size.count(grouping.having());
            grouping.outputs().forEach(output -> size.count(output.value()));
        }
    }

    public void count(Expr expr) {
        count(expr, 1);
    }

    private void count(Expr expr, int depth) {
        Syntax.requireDepth(depth);
        if (++nodes > MAX_NODES) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("the query expands to more than 500,000 operations, which is the"
                    + " limit. BETWEEN, IN, NULLIF and a simple CASE repeat their first operand, and each use of a"
                    + " subquery's column repeats its expression");
        }
        for (Expr child : expr.children()) {
            count(child, depth + 1);
        }
    }
}
