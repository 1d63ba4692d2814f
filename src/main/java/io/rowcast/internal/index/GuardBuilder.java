package io.rowcast.internal.index;

import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.type.CodePointOrdering;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TextPattern;
import io.rowcast.internal.type.WordOrdering;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Reduces a filter and its binds to a {@link Guard}.
 *
 * <p>A guard may leave a row out only where the VM would, whatever cells are missing. So it calls a condition "never
 * true" only when the constants alone decide, and leaves a contradiction such as {@code a > 5 AND a < 3} standing.
 */
final class GuardBuilder {

    /** A longer NOT IN is searched by the VM. */
    private static final int MAX_EXCLUSIONS = 6;

    private static final Ordering BOOLEANS = new WordOrdering(SqlType.BOOLEAN);

    private final Binds binds;
    private final boolean expressionsAllowed;

    GuardBuilder(Binds binds, boolean expressionsAllowed) {
        this.binds = binds;
        this.expressionsAllowed = expressionsAllowed;
    }

    Guard build(Term term) {
        if (term.parts().isEmpty()) {
            return condition(term);
        }
        return term.isDisjunction() ? disjunction(term) : conjunction(term);
    }

    private Guard conjunction(Term term) {
        List<Guard> parts = new ArrayList<>(term.parts().size());
        for (Term part : term.parts()) {
            Guard guard = build(part);
            if (guard instanceof Guard.AnyOf any && any.parts().isEmpty()) {
                return guard;
            }
            if (guard instanceof Guard.AllOf all) {
                parts.addAll(all.parts());
            } else {
                parts.add(guard);
            }
        }
        Ranges.pairBounds(parts);
        return allOf(parts);
    }

    private Guard disjunction(Term term) {
        List<Guard> parts = new ArrayList<>(term.parts().size());
        for (Term part : term.parts()) {
            Guard guard = build(part);
            if (guard instanceof Guard.AllOf all && all.parts().isEmpty()) {
                return guard;
            }
            if (guard instanceof Guard.AnyOf any) {
                parts.addAll(any.parts());
            } else {
                parts.add(guard);
            }
        }
        return anyOf(parts, false, term);
    }

    private Guard condition(Term term) {
        Expr subject = term.subject();
        if (subject instanceof Expr.Bind || hasConstantRightSide(subject)) {
            return withConstant(term, subject, term.lastParameter());
        }
        if (subject instanceof Expr.ColumnRef) {
            return Guard.Atom.equal(Probe.forEquality(term.operand(binds), BOOLEANS), term.isNegated() ? 0 : 1, null);
        }
        if (Term.isTest(subject, Expr.Test.Kind.IS_NULL) && canProbe(subject)) {
            return nullness(term.operand(binds), !term.isNegated());
        }
        return new Guard.Opaque(term);
    }

    private boolean hasConstantRightSide(Expr subject) {
        return (subject instanceof Expr.Comparison
                        || subject instanceof Expr.Membership
                        || subject instanceof Expr.Like)
                && subject.children().get(1) instanceof Expr.Bind
                && canProbe(subject);
    }

    private boolean canProbe(Expr subject) {
        return expressionsAllowed || subject.children().get(0) instanceof Expr.ColumnRef;
    }

    private Guard withConstant(Term term, Expr subject, int parameter) {
        if (binds.failure(parameter) != null) {
            return new Guard.Opaque(term);
        }
        if (subject instanceof Expr.Comparison comparison && comparison.operator() == ComparisonOperator.NOT_DISTINCT) {
            return notDistinct(term, comparison.ordering(), parameter);
        }
        if (binds.isNull(parameter)) {
            return never(term);
        }
        if (subject instanceof Expr.Comparison comparison) {
            return comparison(term, comparison.operator(), comparison.ordering(), parameter);
        }
        if (subject instanceof Expr.Membership membership) {
            return membership(term, membership.ordering(), (ValueSet) binds.object(parameter));
        }
        if (subject instanceof Expr.Like) {
            return like(term, (TextPattern) binds.object(parameter));
        }
        return binds.word(parameter) != 0 ? Guard.ALWAYS : never(term);
    }

    private Guard notDistinct(Term term, Ordering ordering, int parameter) {
        Operand operand = term.operand(binds);
        if (binds.isNull(parameter)) {
            return nullness(operand, !term.isNegated());
        }
        if (!term.isNegated()) {
            return comparison(term, ComparisonOperator.EQUAL, ordering, parameter);
        }
        Guard unequal = comparison(term, ComparisonOperator.NOT_EQUAL, ordering, parameter);
        return anyOf(List.of(unequal, nullness(operand, true)), false, term);
    }

    private Guard comparison(Term term, ComparisonOperator operator, Ordering ordering, int parameter) {
        boolean equality = operator == ComparisonOperator.EQUAL || operator == ComparisonOperator.NOT_EQUAL;
        if (!equality && !ordering.hasRank()) {
            return new Guard.Opaque(term);
        }
        Operand operand = term.operand(binds);
        Probe probe = equality ? Probe.forEquality(operand, ordering) : Probe.forOrder(operand, ordering);
        Object value = null;
        long code;
        if (ordering instanceof WordOrdering words) {
            code = words.rankOfWord(binds.word(parameter));
        } else {
            value = binds.object(parameter);
            code = probe.encode(value);
        }
        if (equality) {
            return operator == ComparisonOperator.EQUAL
                    ? Guard.Atom.equal(probe, code, value)
                    : Guard.Atom.unequal(probe, code);
        }
        return Ranges.bound(probe, operator, code, value);
    }

    private Guard membership(Term term, Ordering ordering, ValueSet set) {
        boolean negated = term.isNegated();
        if (negated && set.hasNull()) {
            return never(term);
        }
        if (negated && set.size() > MAX_EXCLUSIONS) {
            return new Guard.Opaque(term);
        }
        Probe probe = Probe.forEquality(term.operand(binds), ordering);
        List<Guard> atoms = new ArrayList<>(set.size());
        boolean exact = true;
        for (int i = 0; i < set.size(); i++) {
            Object value = ordering instanceof WordOrdering ? null : set.value(i);
            long code = value == null ? set.rank(i) : probe.encode(value);
            atoms.add(negated ? Guard.Atom.unequal(probe, code) : Guard.Atom.equal(probe, code, value));
            // A UUID is hashed here, but its posting has both halves.
            exact &= probe.isExact(code) || value instanceof UUID;
        }
        return negated ? allOf(atoms) : anyOf(atoms, exact, term);
    }

    private Guard like(Term term, TextPattern pattern) {
        if (term.isNegated() || (pattern.prefix().isEmpty() && !pattern.matchesOnlyPrefix())) {
            return new Guard.Opaque(term);
        }
        Operand operand = term.operand(binds);
        if (pattern.matchesOnlyPrefix()) {
            Probe probe = Probe.forEquality(operand, CodePointOrdering.INSTANCE);
            return Guard.Atom.equal(probe, probe.encode(pattern.prefix()), null);
        }
        Guard range = Ranges.prefix(Probe.forOrder(operand, CodePointOrdering.INSTANCE), pattern.prefix());
        return pattern.matchesAllWithPrefix() ? range : new Guard.AllOf(List.of(range, new Guard.Opaque(term)));
    }

    private static Guard nullness(Operand operand, boolean isNull) {
        Probe probe = Probe.forNullness(operand);
        // Few columns are mostly NULL, so IS NOT NULL is not worth a look-up.
        return isNull ? Guard.Atom.equal(probe, 1, null) : Guard.Atom.unequal(probe, 1);
    }

    private static Guard never(Term term) {
        return new Guard.AnyOf(List.of(), true, term);
    }

    private static Guard allOf(List<Guard> parts) {
        return parts.size() == 1 ? parts.get(0) : new Guard.AllOf(parts);
    }

    private static Guard anyOf(List<Guard> parts, boolean disjoint, Term term) {
        return parts.size() == 1 ? parts.get(0) : new Guard.AnyOf(parts, disjoint, term);
    }
}
