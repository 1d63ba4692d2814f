package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.postgres.function.ArrayFunctions;
import io.rowcast.internal.dialect.postgres.value.PostgresOrderings;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Types comparisons, IN, ANY and ALL. A column stays bare where its ordering allows, so that the index can use it. */
final class Comparisons {

    /** The parameter types of the operator that PostgreSQL picks, and the type as which both sides then compare. */
    private record Signature(SqlType left, SqlType right, SqlType common) {

        static Signature of(SqlType type) {
            return new Signature(type, type, type);
        }
    }

    private final Conversions conversions;
    private final Collations collations;

    Comparisons(Conversions conversions, Collations collations) {
        this.conversions = conversions;
        this.collations = collations;
    }

    Expr compare(ComparisonOperator operator, Operand left, Operand right) {
        Signature signature = signature(left.type(), right.type());
        Operand one = conversions.convert(left, signature.left());
        Operand other = conversions.convert(right, signature.right());
        Ordering ordering = ordering(operator, compared(signature), List.of(one, other));
        return new Expr.Comparison(operator, comparable(one, signature), comparable(other, signature), ordering);
    }

    /**
     * Two or more values that read no column are converted to the type that they have in common with the left side.
     * The others are compared one by one, which can pick other types.
     */
    List<Expr> in(Operand value, List<Operand> list) {
        List<Operand> fixed = list.stream().filter(item -> !item.variable()).toList();
        Optional<SqlType> common = fixed.size() < 2
                ? Optional.empty()
                : conversions
                        .commonType(
                                Stream.concat(Stream.of(value), fixed.stream()).toList())
                        .filter(type -> type.kind() != TypeKind.ARRAY);
        List<Expr> conditions = new ArrayList<>();
        common.ifPresent(type -> {
            Operand array = Conversions.call(
                    ArrayFunctions.constructor(type, fixed.size()), conversions.convertAll(fixed, type));
            conditions.add(quantified(ComparisonOperator.EQUAL, false, value, array));
        });
        for (Operand item : list) {
            if (common.isEmpty() || item.variable()) {
                conditions.add(compare(ComparisonOperator.EQUAL, value, item));
            }
        }
        return conditions;
    }

    Expr quantified(ComparisonOperator operator, boolean all, Operand value, Operand array) {
        Signature signature = signature(value.type(), elementType(array));
        if (signature.right().kind() == TypeKind.ARRAY) {
            throw ErrorCode.TYPE_MISMATCH.exception("the left side of ANY or ALL cannot be an array");
        }
        Operand left = conversions.convert(value, signature.left());
        Operand right = conversions.convert(array, SqlType.arrayOf(signature.right()));
        Ordering ordering = ordering(operator, compared(signature), List.of(left, right));
        Expr needle = comparable(left, signature);
        Expr elements = adapter(signature.right(), signature)
                .<Expr>map(routine -> new Expr.Call(ArrayFunctions.mapping(routine), List.of(right.expr())))
                .orElse(right.expr());
        // x op ALL (a) is NOT (x negated-op ANY (a)).
        ComparisonOperator sought = all ? operator.negated().orElseThrow() : operator;
        Expr any = sought == ComparisonOperator.EQUAL
                ? new Expr.Membership(needle, elements, ordering)
                : new Expr.Call(
                        ArrayFunctions.any(
                                sought.name(),
                                needle.type(),
                                elements.type(),
                                (one, other) -> sought.holds(ordering.compare(one, other))),
                        List.of(needle, elements));
        return all ? new Expr.Test(Expr.Test.Kind.NOT, any) : any;
    }

    /** The result has the type that the left side has in the comparison. */
    Operand nullIf(Operand left, Operand right) {
        Operand value =
                conversions.convert(left, signature(left.type(), right.type()).left());
        Expr equal = compare(ComparisonOperator.EQUAL, left, right);
        Expr nothing = new Expr.Constant(null, value.type(), false);
        return Operand.of(new Expr.Choice(List.of(equal, nothing, value.expr()), value.type()), List.of(left, right));
    }

    /** The ordering of a type, if it serves the operator under the operands' collation. */
    Ordering ordering(ComparisonOperator operator, SqlType type, List<Operand> operands) {
        Conversions.requireModelled(type);
        Ordering ordering = PostgresOrderings.of(type)
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH.exception(
                        "values of type " + type + " cannot be compared. Cast them to jsonb or text"));
        if (operator == ComparisonOperator.EQUAL
                || operator == ComparisonOperator.NOT_EQUAL
                || operator == ComparisonOperator.NOT_DISTINCT) {
            collations.requireBytewiseEquality(operands);
        } else if ((type.kind() == TypeKind.ARRAY ? type.elementType() : type).kind() == TypeKind.JSONB) {
            // The strings inside go by the database's default collation.
            collations.requireCodePointOrder(List.of(Operand.of(new Expr.Constant("", SqlType.TEXT, false))));
        } else {
            collations.requireCodePointOrder(operands);
        }
        return ordering;
    }

    static SqlType elementType(Operand array) {
        if (array.kind() == TypeKind.UNKNOWN) {
            return array.type();
        }
        Conversions.requireModelled(array.type());
        if (array.kind() != TypeKind.ARRAY) {
            throw ErrorCode.TYPE_MISMATCH.exception("an array is needed where the query has " + array.type());
        }
        return array.type().elementType();
    }

    private Signature signature(SqlType leftType, SqlType rightType) {
        Conversions.requireModelled(leftType);
        Conversions.requireModelled(rightType);
        SqlType left = Conversions.settled(adopts(leftType, rightType) ? rightType : leftType);
        SqlType right = Conversions.settled(adopts(rightType, leftType) ? leftType : rightType);
        TypeKind one = left.kind();
        TypeKind other = right.kind();
        if (one.isText() && other.isText()) {
            boolean padded =
                    (one == TypeKind.CHAR || other == TypeKind.CHAR) && one != TypeKind.TEXT && other != TypeKind.TEXT;
            return Signature.of(padded ? SqlType.CHAR : SqlType.TEXT);
        }
        if (Conversions.same(left, right) || (one.isInteger() && other.isInteger())) {
            return new Signature(left, right, left);
        }
        boolean numbers = Conversions.category(left) == Conversions.Category.NUMBER
                && Conversions.category(right) == Conversions.Category.NUMBER;
        if (numbers && (one.isFloat() || other.isFloat())) {
            return new Signature(
                    one.isFloat() ? left : SqlType.DOUBLE, other.isFloat() ? right : SqlType.DOUBLE, SqlType.DOUBLE);
        }
        boolean widensLeft = conversions.isImplicit(left, right);
        if (one == TypeKind.ARRAY || !(widensLeft || conversions.isImplicit(right, left))) {
            throw ErrorCode.TYPE_MISMATCH.exception(
                    "cannot compare " + leftType + " with " + rightType + ". Add a cast, or change the value's type");
        }
        SqlType common = widensLeft ? right : left;
        return Conversions.category(common) == Conversions.Category.DATE_TIME
                ? new Signature(left, right, common)
                : Signature.of(common);
    }

    private static boolean adopts(SqlType type, SqlType other) {
        return type.kind() == TypeKind.UNKNOWN || (Conversions.isUntyped(type) && other.kind() == TypeKind.ARRAY);
    }

    private static SqlType compared(Signature signature) {
        return signature.common().kind() == TypeKind.CHAR ? SqlType.TEXT : signature.common();
    }

    private Expr comparable(Operand side, Signature signature) {
        return adapter(side.type(), signature)
                .<Expr>map(routine -> new Expr.Call(routine, List.of(side.expr())))
                .orElse(side.expr());
    }

    /** What a parameter's value goes through before the ordering can compare it. */
    private Optional<Routine> adapter(SqlType parameter, Signature signature) {
        if (parameter.kind() == TypeKind.CHAR) {
            return conversions.routine(parameter, SqlType.TEXT);
        }
        if (Conversions.category(parameter) != Conversions.Category.DATE_TIME
                || Conversions.same(parameter, signature.common())) {
            return Optional.empty();
        }
        return conversions.routine(parameter, signature.common()).map(Comparisons::saturating);
    }

    /** A date beyond the range of timestamps cannot be cast to one, but it compares with one. */
    private static Routine saturating(Routine cast) {
        Routine.OnWord widen = (Routine.OnWord) cast.body();
        Routine.OnWord body = word -> {
            try {
                return widen.apply(word);
            } catch (EvaluationException outOfRange) {
                return word > 0 ? Words.INFINITY - 1 : Words.MINUS_INFINITY + 1;
            }
        };
        return new Routine("saturating " + cast.name(), cast.parameters(), cast.result(), body);
    }
}
