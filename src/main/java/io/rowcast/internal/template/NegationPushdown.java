package io.rowcast.internal.template;

import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Moves NOT inwards as far as three-valued logic allows, and flattens nested AND and OR. */
final class NegationPushdown {

    private NegationPushdown() {}

    static Expr apply(Expr expression) {
        return rewrite(expression, false);
    }

    private static Expr rewrite(Expr expression, boolean negate) {
        if (expression instanceof Expr.Test test && test.kind() == Expr.Test.Kind.NOT) {
            return rewrite(test.operand(), !negate);
        }
        if (expression instanceof Expr.Junction junction) {
            return flatten(junction, negate);
        }
        List<Expr> children = new ArrayList<>();
        for (Expr child : expression.children()) {
            children.add(rewrite(child, false));
        }
        Expr rewritten = expression.withChildren(children);
        if (!negate) {
            return rewritten;
        }
        if (rewritten instanceof Expr.Comparison comparison) {
            Optional<ComparisonOperator> opposite = comparison.operator().negated();
            if (opposite.isPresent()) {
                return new Expr.Comparison(
                        opposite.get(), comparison.left(), comparison.right(), comparison.ordering());
            }
        }
        return new Expr.Test(Expr.Test.Kind.NOT, rewritten);
    }

    private static Expr flatten(Expr.Junction junction, boolean negate) {
        boolean all = junction.all() != negate;
        List<Expr> operands = new ArrayList<>();
        for (Expr child : junction.children()) {
            Expr operand = rewrite(child, negate);
            if (operand instanceof Expr.Junction inner && inner.all() == all) {
                operands.addAll(inner.children());
            } else {
                operands.add(operand);
            }
        }
        return operands.size() == 1 ? operands.get(0) : new Expr.Junction(all, operands);
    }
}
