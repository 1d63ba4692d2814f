package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Types one WHERE, ON or HAVING. An EXISTS or IN with a subquery that AND joins to the rest becomes a join. */
final class ConditionBinder {

    /** Resolves a subquery, with its parentheses, that may read the columns of a scope. */
    interface Subqueries {
        Rows resolve(List<Token> tokens, Scope outer);
    }

    /** @param value what IN looks for; null for EXISTS */
    private record Test(@Nullable Syntax value, Syntax subquery, boolean negated) {}

    private final Scope scope;
    private final Binding binding;
    private final String clause;
    private final Subqueries subqueries;
    private final List<Test> tests = new ArrayList<>();

    ConditionBinder(Scope scope, String clause, Subqueries subqueries) {
        this.scope = scope;
        this.binding = scope.binding();
        this.clause = clause;
        this.subqueries = subqueries;
    }

    /** The operands of its ANDs, but for the tests of subqueries, which {@link #tested} applies. */
    List<Cell> bind(@Nullable Syntax condition, Binder binder) {
        List<Cell> plain = new ArrayList<>();
        if (condition != null) {
            add(condition, clause, binder, plain);
        }
        return plain;
    }

    /**
     * The rows that pass the tests of subqueries.
     *
     * @param overRows turns a value of the scope into one of these rows
     */
    Step tested(Step rows, Binder binder, UnaryOperator<Expr> overRows) {
        Step passed = rows;
        for (Test test : tests) {
            Rows subquery = subqueries.resolve(
                    test.subquery().tokens(), scope.seenThrough(cell -> cell.withExpr(overRows.apply(cell.expr()))));
            Syntax value = test.value();
            List<Operand> sought = value == null
                    ? List.of()
                    : binder.fields(value).stream()
                            .map(field -> field.withExpr(overRows.apply(field.expr())))
                            .toList();
            passed = new SemiJoin(binding, subquery, sought).of(passed, test.negated());
        }
        return passed;
    }

    private void add(Syntax condition, String construct, Binder binder, List<Cell> plain) {
        if (condition.kind() == Syntax.Kind.AND) {
            for (Syntax operand : condition.operands()) {
                add(operand, "AND", binder, plain);
            }
            return;
        }
        Test test = test(condition, false);
        if (test != null) {
            tests.add(test);
        } else {
            plain.add(new Cell(clause, binding.rules.condition(binder.bind(condition), construct), condition, scope));
        }
    }

    private static @Nullable Test test(Syntax condition, boolean negated) {
        List<Syntax> operands = condition.operands();
        if (condition.kind() == Syntax.Kind.NOT) {
            return test(operands.get(0), !negated);
        }
        if (is(condition, Syntax.Kind.FUNCTION, "exists") && endsInSubquery(condition, 1)) {
            return new Test(null, operands.get(0), negated);
        }
        if (condition.kind() == Syntax.Kind.IN && endsInSubquery(condition, 2)) {
            return new Test(operands.get(0), operands.get(1), negated);
        }
        if (operands.size() != 2 || !endsInSubquery(operands.get(1), 1)) {
            return null;
        }
        Syntax quantifier = operands.get(1);
        boolean in = is(condition, Syntax.Kind.OPERATOR, "=") && quantifier.kind() == Syntax.Kind.ANY;
        boolean notIn = is(condition, Syntax.Kind.OPERATOR, "<>") && quantifier.kind() == Syntax.Kind.ALL;
        return in || notIn ? new Test(operands.get(0), quantifier.operand(0), negated != notIn) : null;
    }

    private static boolean is(Syntax syntax, Syntax.Kind kind, String text) {
        return syntax.kind() == kind && syntax.text().equals(text);
    }

    private static boolean endsInSubquery(Syntax syntax, int operands) {
        return syntax.operands().size() == operands
                && syntax.operand(operands - 1).kind() == Syntax.Kind.SUBQUERY;
    }
}
