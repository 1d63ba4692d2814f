package io.rowcast.internal.index;

import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.template.Templates;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A filter's template, or a part of it under AND and OR, prepared for the index. Shared by all that differ in binds. */
public final class Term {

    private final Expr template;
    private final int firstParameter;
    private final int parameterCount;
    private final List<Term> parts;
    private final @Nullable Operand plainOperand;
    private @Nullable Node program;

    private Term(Expr template, int firstParameter) {
        this.template = template;
        this.firstParameter = firstParameter;
        List<Term> children = new ArrayList<>();
        int next = firstParameter;
        if (template instanceof Expr.Junction || isTest(template, Expr.Test.Kind.IS_TRUE)) {
            for (Expr child : template.children()) {
                Term part = new Term(child, next);
                children.add(part);
                next += part.parameterCount;
            }
        } else {
            next += Templates.parameterCount(template);
        }
        this.parameterCount = next - firstParameter;
        this.parts = List.copyOf(children);
        Expr operand = operandOf(subjectOf(template));
        this.plainOperand =
                parts.isEmpty() && Templates.parameterCount(operand) == 0 ? new Operand(operand, Binds.NONE) : null;
    }

    public static Term of(Expr template) {
        return new Term(template, 0);
    }

    /** Compiled on first use: the index settles most terms without it. */
    Node program() {
        if (program == null) {
            program = Templates.compile(template, firstParameter);
        }
        return program;
    }

    /** The operands of AND, OR or IS TRUE; empty for any other condition. */
    List<Term> parts() {
        return parts;
    }

    boolean isDisjunction() {
        return template instanceof Expr.Junction junction && !junction.all();
    }

    boolean isNegated() {
        return isTest(template, Expr.Test.Kind.NOT);
    }

    /** The condition without its NOT. */
    Expr subject() {
        return subjectOf(template);
    }

    /** The parameter on the right of the condition, if it has one there. */
    int lastParameter() {
        return firstParameter + parameterCount - 1;
    }

    /** The left side of the condition. */
    Operand operand(Binds binds) {
        if (plainOperand != null) {
            return plainOperand;
        }
        Expr operand = operandOf(subject());
        return new Operand(operand, binds.slice(firstParameter, Templates.parameterCount(operand)));
    }

    static boolean isTest(Expr expression, Expr.Test.Kind kind) {
        return expression instanceof Expr.Test test && test.kind() == kind;
    }

    private static Expr subjectOf(Expr template) {
        return isTest(template, Expr.Test.Kind.NOT) ? template.children().get(0) : template;
    }

    private static Expr operandOf(Expr subject) {
        return subject instanceof Expr.Condition && !subject.children().isEmpty()
                ? subject.children().get(0)
                : subject;
    }
}
