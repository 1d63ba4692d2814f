package io.rowcast.internal.sql.bind;

import io.rowcast.internal.plan.Expr;
import java.util.function.UnaryOperator;

/** One item of ORDER BY. */
public record Sort(Cell value, boolean descending, boolean nullsFirst) {

    /** The same value, over another row. */
    public Sort map(UnaryOperator<Expr> overRow) {
        return new Sort(value.withExpr(overRow.apply(value.expr())), descending, nullsFirst);
    }
}
