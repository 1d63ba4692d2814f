package io.rowcast.internal.compile;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.retain.Condition;
import io.rowcast.internal.template.Templates;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds columns and values of which a row must have one to meet a condition, such as a caller's teams. */
final class Alternatives {

    private Alternatives() {}

    /** For a query's binds. It gives null if a row can meet the condition without any. */
    interface Finder {
        @Nullable
        List<Condition.Among> find(@Nullable Object[] binds);
    }

    static Finder of(Expr condition, ValueRules values) {
        if (isConstant(condition)) {
            Unbound constant = new Unbound(List.of(condition), values);
            return binds ->
                    Boolean.FALSE.equals(Objects.requireNonNullElse(constant.value(binds), false)) ? List.of() : null;
        }
        if (condition instanceof Expr.Junction junction) {
            List<Finder> children =
                    junction.children().stream().map(child -> of(child, values)).toList();
            return junction.all() ? binds -> first(children, binds) : binds -> all(children, binds);
        }
        if (condition instanceof Expr.Membership membership) {
            return among(membership.value(), membership.array(), membership.ordering(), true, values);
        }
        if (condition instanceof Expr.Comparison comparison && comparison.operator() == ComparisonOperator.EQUAL) {
            return comparison.left() instanceof Expr.ColumnRef
                    ? among(comparison.left(), comparison.right(), comparison.ordering(), false, values)
                    : among(comparison.right(), comparison.left(), comparison.ordering(), false, values);
        }
        return binds -> null;
    }

    private static Finder among(Expr sought, Expr other, Ordering ordering, boolean isArray, ValueRules values) {
        if (!(sought instanceof Expr.ColumnRef column) || !isConstant(other)) {
            return binds -> null;
        }
        Unbound constant = new Unbound(List.of(other), values);
        return binds -> {
            Object value = constant.value(binds);
            if (value == null || value instanceof Doubt) {
                return value == null ? List.of() : null;
            }
            List<Object> all = isArray
                    ? ((SqlArray) value)
                            .flatten().stream().filter(Objects::nonNull).toList()
                    : List.of(value);
            return List.of(new Condition.Among(column.position(), all, ordering));
        };
    }

    private static @Nullable List<Condition.Among> first(List<Finder> conjuncts, @Nullable Object[] binds) {
        return conjuncts.stream()
                .flatMap(conjunct -> Stream.ofNullable(conjunct.find(binds)))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable List<Condition.Among> all(List<Finder> branches, @Nullable Object[] binds) {
        List<Condition.Among> all = new ArrayList<>();
        for (Finder branch : branches) {
            List<Condition.Among> found = branch.find(binds);
            if (found == null) {
                return null;
            }
            all.addAll(found);
        }
        return all;
    }

    private static boolean isConstant(Expr expression) {
        return Templates.leaves(expression, Expr.ColumnRef.class).isEmpty();
    }
}
