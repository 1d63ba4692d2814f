package io.rowcast.internal.sql.bind;

import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.Routine;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** What can be proved about NULLs. */
public final class Nulls {

    private Nulls() {}

    /** Whether a row in which these cells are all NULL fails one of the conjuncts. */
    public static boolean areRejected(IntPredicate cells, List<Conjunct> conjuncts) {
        return conjuncts.stream().anyMatch(conjunct -> rejects(conjunct.expr(), cells));
    }

    /** Whether a value is NULL in none of these rows. */
    static boolean neverIn(Expr value, Step rows) {
        if (value instanceof Expr.ColumnRef cell) {
            return areRejected(number -> number == cell.position(), rows.facts()) || isNeverNull(cell.position(), rows);
        }
        if (value instanceof Expr.Coalesce coalesce) {
            return coalesce.children().stream().anyMatch(operand -> neverIn(operand, rows));
        }
        return value instanceof Expr.Constant constant && constant.value() != null;
    }

    private static boolean isNeverNull(int cell, Step step) {
        if (step instanceof Step.Table table) {
            return table.added().anyMatch(own -> own == cell)
                    && !table.definition().columns().get(cell - table.first()).nullable();
        }
        if (step instanceof Step.Grouped grouped) {
            Groups.Key key = grouped.groups().keys().get(cell);
            return key != null && key.cell().expr() instanceof Expr.ColumnRef input && neverIn(input, grouped.input());
        }
        if (step instanceof Step.Join join) {
            return isNeverNull(cell, join.left())
                    || (join.kind() == Relation.Join.Kind.INNER && isNeverNull(cell, join.right()));
        }
        return isNeverNull(cell, step.inputs().get(0));
    }

    private static boolean rejects(Expr condition, IntPredicate cells) {
        if (condition instanceof Expr.Junction junction) {
            Stream<Expr> operands = junction.children().stream();
            return junction.all()
                    ? operands.anyMatch(operand -> rejects(operand, cells))
                    : operands.allMatch(operand -> rejects(operand, cells));
        }
        if (condition instanceof Expr.Test not
                && not.kind() == Expr.Test.Kind.NOT
                && not.operand() instanceof Expr.Test test
                && test.kind() == Expr.Test.Kind.IS_NULL) {
            return isNull(test.operand(), cells);
        }
        // In an empty array it is false, not NULL.
        return isNull(condition instanceof Expr.Membership membership ? membership.value() : condition, cells);
    }

    private static boolean isNull(Expr value, IntPredicate cells) {
        if (value instanceof Expr.ColumnRef cell) {
            return cells.test(cell.position());
        }
        boolean strict = value instanceof Expr.Like
                || (value instanceof Expr.Call call && !(call.routine().body() instanceof Routine.NullAware))
                || (value instanceof Expr.Comparison comparison
                        && comparison.operator() != ComparisonOperator.NOT_DISTINCT)
                || (value instanceof Expr.Test test && test.kind() == Expr.Test.Kind.NOT);
        if (strict) {
            for (Expr operand : value.children()) {
                if (isNull(operand, cells)) {
                    return true;
                }
            }
        }
        return false;
    }
}
