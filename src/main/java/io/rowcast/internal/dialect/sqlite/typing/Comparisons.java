package io.rowcast.internal.dialect.sqlite.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.sqlite.function.Functions;
import io.rowcast.internal.dialect.sqlite.value.Affinity;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.dialect.sqlite.value.StorageOrdering;
import io.rowcast.internal.dialect.sqlite.value.Texts;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Types comparisons. A column stays bare where its own affinity and collation apply, so that the index can use it. */
final class Comparisons {

    private final Texts texts;

    Comparisons(Texts texts) {
        this.texts = texts;
    }

    Expr compare(ComparisonOperator operator, Operand left, Operand right) {
        Operand one = Operands.value(left);
        Operand other = Operands.value(right);
        StorageOrdering ordering = Operands.ordering(List.of(one, other));
        return new Expr.Comparison(operator, side(one, other, ordering), side(other, one, ordering), ordering);
    }

    /** Only the left side has an affinity and a collation. */
    List<Expr> in(Operand left, List<Operand> list) {
        Operand value = Operands.value(left);
        StorageOrdering ordering = Operands.ordering(List.of(value));
        List<Expr> conditions = new ArrayList<>();
        List<Expr> fixed = new ArrayList<>();
        for (Operand item : Operands.values(list)) {
            if (list.size() == 1 && Operands.hasCollate(item.expr())) {
                throw ErrorCode.NEEDS_REREAD.exception(
                        "the query has a COLLATE clause in an IN list. Put it before IN");
            }
            Expr converted = side(item.relabelled(SqliteValues.ANY), value, ordering);
            if (item.variable() || list.size() == 1) {
                conditions.add(new Expr.Comparison(ComparisonOperator.EQUAL, value.expr(), converted, ordering));
            } else {
                fixed.add(converted);
            }
        }
        if (!fixed.isEmpty()) {
            Routine array = new Routine(
                    "list", Collections.nCopies(fixed.size(), SqliteValues.ANY), SqliteValues.LIST, (Routine.NullAware)
                            x -> SqlArray.of(Arrays.asList(x)));
            conditions.add(new Expr.Membership(value.expr(), new Expr.Call(array, fixed), ordering));
        }
        return conditions;
    }

    /** {@code value IN (...)}, with the elements of a bound list, or those that a read rule's subquery has given. */
    Expr inList(Operand left, Operand list) {
        if (!(list.expr() instanceof Expr.Bind bind) || list.kind() == TypeKind.ANY) {
            throw ErrorCode.TYPE_MISMATCH.exception("SQLite has no arrays. ANY and ALL take a bound list");
        }
        SqlType listed = list.kind() == TypeKind.ARRAY ? list.type() : SqliteValues.LIST;
        Operand element = Operand.column(0, listed.elementType());
        Operand value = Operands.value(left);
        StorageOrdering ordering = Operands.ordering(List.of(value));
        if (element.collation() != null && StorageOrdering.under(element.collation()) != ordering) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "a subquery's column has another collation than the value sought in it");
        }
        Affinity applied = applied(Affinity.of(element.type()), Affinity.of(value.type()));
        Routine.OnValues body = x -> SqlArray.of(((SqlArray) x[0])
                .stream()
                        .map(each -> each == null ? null : convert(applied, each))
                        .toList());
        Routine converted = new Routine("each as " + applied, List.of(listed), SqliteValues.LIST, body);
        Expr elements = new Expr.Call(converted, List.of(new Expr.Bind(bind.index(), listed, false)));
        return new Expr.Membership(side(value, element, ordering), elements, ordering);
    }

    /** No affinity applies. */
    Operand nullIf(List<Operand> arguments) {
        List<Operand> values = Operands.values(arguments);
        StorageOrdering ordering = Operands.firstOrdering(values);
        Routine.NullAware body = x -> x[0] != null && x[1] != null && ordering.compare(x[0], x[1]) == 0 ? null : x[0];
        SqlType any = SqliteValues.ANY;
        return Operands.call(new Routine("nullif " + ordering, List.of(any, any), any, body), values);
    }

    /** Of equal values {@code max} gives the first, and {@code min} the last. */
    Operand extreme(boolean greatest, List<Operand> arguments) {
        List<Operand> values = Operands.values(arguments);
        StorageOrdering ordering = Operands.firstOrdering(values);
        Routine.OnValues body = x -> {
            Object best = x[0];
            for (Object candidate : x) {
                best = (ordering.compare(best, candidate) < 0) == greatest ? candidate : best;
            }
            return best;
        };
        String name = (greatest ? "max " : "min ") + ordering;
        return Operands.call(Functions.routine(name, values.size(), SqliteValues.ANY, body), values);
    }

    /** The planner takes a bare column that equals a value for a key, so one under another collation is wrapped. */
    private Expr side(Operand own, Operand other, StorageOrdering ordering) {
        Affinity applied = applied(Affinity.of(own.type()), Affinity.of(other.type()));
        Collation collation = own.expr().type().collation();
        boolean recollated =
                own.variable() && !Ascii.lower(ordering.name()).equals(collation == null ? "binary" : collation.name());
        if (applied == Affinity.ANY && !recollated) {
            return own.expr();
        }
        Routine conversion = Functions.routine("as " + applied, 1, SqliteValues.ANY, x -> convert(applied, x[0]));
        return new Expr.Call(conversion, List.of(own.expr()));
    }

    private Object convert(Affinity applied, Object value) {
        return applied.stored(value, texts);
    }

    private static Affinity applied(Affinity own, Affinity other) {
        if (other.isNumeric() && !own.isNumeric()) {
            return Affinity.NUMERIC;
        }
        return other == Affinity.TEXT && own == Affinity.ANY ? Affinity.TEXT : Affinity.ANY;
    }
}
