package io.rowcast.internal.sql;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.syntax.Syntax;

/**
 * Bounds a plan as later passes see it. BETWEEN, IN, NULLIF and a simple CASE repeat an operand, so a short query that
 * nests them can stand for a huge tree.
 */
final class PlanSize {

    private static final int MAX_NODES = 500_000;

    private int nodes;

    private PlanSize() {}

    static void check(SelectPlan plan) {
        PlanSize size = new PlanSize();
        size.count(plan.filter(), 1);
        plan.outputs().forEach(output -> size.count(output.value(), 1));
    }

    private void count(Expr expr, int depth) {
        Syntax.requireDepth(depth);
        if (++nodes > MAX_NODES) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("the query expands to more than 500,000 operations, which is the"
                    + " limit. BETWEEN, IN, NULLIF and a simple CASE repeat their first operand");
        }
        for (Expr child : expr.children()) {
            count(child, depth + 1);
        }
    }
}
