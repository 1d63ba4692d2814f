package io.rowcast.internal.template;

import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.vm.ValueSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A template, and the constant expression that each of its parameters stands for.
 *
 * @param constants expressions over literals and the query's own binds, in parameter order
 */
public record Lifted(Expr template, List<Expr> constants) {

    private static final SqlType INTEGER_SET = SqlType.arrayOf(SqlType.BIGINT);

    /** Lifts out every largest part that reads no column, and puts the rest in canonical form. */
    public static Lifted from(Expr expression) {
        return lift(NegationPushdown.apply(expression));
    }

    private static Lifted lift(Expr expression) {
        if (expression instanceof Expr.ColumnRef) {
            return new Lifted(expression, List.of());
        }
        List<Lifted> operands = new ArrayList<>();
        for (Expr child : expression.children()) {
            operands.add(lift(child));
        }
        if (operands.stream().allMatch(Lifted::isConstant)) {
            return parameter(expression);
        }
        if (expression instanceof Expr.Comparison comparison) {
            return comparison(comparison, operands.get(0), operands.get(1));
        }
        if (expression instanceof Expr.Membership membership && operands.get(1).isConstant()) {
            operands.set(1, set(membership));
        } else if (expression instanceof Expr.Junction) {
            operands.sort(Comparator.comparing(Lifted::template, TemplateOrder.INSTANCE));
        }
        return join(expression, operands);
    }

    private boolean isConstant() {
        return template instanceof Expr.Bind;
    }

    private static Lifted parameter(Expr constant) {
        TypeKind kind = constant.type().kind();
        boolean quoted = (constant instanceof Expr.Constant literal && literal.quoted())
                || (constant instanceof Expr.Bind bind && bind.quoted());
        // '2' and 2 are different literals. Other types have no way to be written but in quotes.
        boolean number = kind.isInteger() || kind.isFloat() || kind == TypeKind.NUMERIC;
        SqlType type = kind.isText() ? SqlType.TEXT : constant.type();
        return new Lifted(new Expr.Bind(0, type, quoted && number), List.of(constant));
    }

    /** The constant goes on the right, and an integer is widened, since its width cannot change the answer. */
    private static Lifted comparison(Expr.Comparison comparison, Lifted left, Lifted right) {
        boolean swap = left.isConstant()
                || (!right.isConstant() && TemplateOrder.INSTANCE.compare(left.template, right.template) > 0);
        Lifted first = swap ? right : left;
        Lifted second = swap ? left : right;
        if (second.template instanceof Expr.Bind bind && bind.type().kind().isInteger()) {
            second = new Lifted(new Expr.Bind(0, SqlType.BIGINT, bind.quoted()), second.constants);
        }
        ComparisonOperator operator = swap ? comparison.operator().mirrored() : comparison.operator();
        return join(
                new Expr.Comparison(operator, first.template, second.template, comparison.ordering()),
                List.of(first, second));
    }

    private static Lifted set(Expr.Membership membership) {
        Ordering ordering = membership.ordering();
        SqlType array = membership.array().type();
        Routine.OnValues sort = arguments -> ValueSet.of((SqlArray) arguments[0], ordering);
        Routine routine = new Routine("set", List.of(array), array, sort);
        TypeKind element = array.elementType().kind();
        SqlType type = element.isInteger() ? INTEGER_SET : element.isText() ? SqlType.arrayOf(SqlType.TEXT) : array;
        return new Lifted(new Expr.Bind(0, type, false), List.of(new Expr.Call(routine, List.of(membership.array()))));
    }

    private static Lifted join(Expr operation, List<Lifted> operands) {
        List<Expr> templates = new ArrayList<>();
        List<Expr> constants = new ArrayList<>();
        for (Lifted operand : operands) {
            templates.add(operand.template);
            constants.addAll(operand.constants);
        }
        return new Lifted(operation.withChildren(templates), constants);
    }
}
