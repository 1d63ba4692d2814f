package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.type.TypeKind;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes comparisons of row values in terms of their fields. A plain value is a row of one field. */
final class RowComparisons {

    private final ExpressionRules rules;

    RowComparisons(ExpressionRules rules) {
        this.rules = rules;
    }

    Expr compare(ComparisonOperator operator, List<Operand> left, List<Operand> right) {
        if (left.size() != right.size()) {
            if (Stream.of(left, right).anyMatch(RowComparisons::mayHoldRow)) {
                throw ErrorCode.NEEDS_REREAD.exception("the query compares a row value with a single value");
            }
            throw ErrorCode.TYPE_MISMATCH.exception(
                    "a row of " + left.size() + " values cannot be compared with one of " + right.size());
        }
        return switch (operator) {
            case EQUAL, NOT_DISTINCT -> Conditions.all(pairwise(operator, left, right));
            case NOT_EQUAL -> Conditions.any(pairwise(operator, left, right));
            case LESS, LESS_OR_EQUAL -> ordered(ComparisonOperator.LESS, operator, left, right);
            case GREATER, GREATER_OR_EQUAL -> ordered(ComparisonOperator.GREATER, operator, left, right);
        };
    }

    Expr between(List<Operand> value, List<Operand> low, List<Operand> high) {
        rules.checkBetween(value.get(0), low.get(0), high.get(0));
        return Conditions.all(List.of(
                compare(ComparisonOperator.GREATER_OR_EQUAL, value, low),
                compare(ComparisonOperator.LESS_OR_EQUAL, value, high)));
    }

    Expr in(List<Operand> value, List<List<Operand>> list) {
        if (value.size() == 1 && list.stream().allMatch(row -> row.size() == 1)) {
            return Conditions.any(
                    rules.in(value.get(0), list.stream().map(row -> row.get(0)).toList()));
        }
        return Conditions.any(list.stream()
                .map(row -> compare(ComparisonOperator.EQUAL, value, row))
                .toList());
    }

    private static boolean mayHoldRow(List<Operand> side) {
        return side.size() == 1
                && (side.get(0).kind() == TypeKind.UNKNOWN || side.get(0).kind() == TypeKind.OTHER);
    }

    private List<Expr> pairwise(ComparisonOperator operator, List<Operand> left, List<Operand> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> rules.compare(operator, left.get(i), right.get(i)))
                .toList();
    }

    /** The first fields that differ decide. */
    private Expr ordered(ComparisonOperator strict, ComparisonOperator last, List<Operand> left, List<Operand> right) {
        int field = left.size() - 1;
        Expr rest = rules.compare(last, left.get(field), right.get(field));
        while (--field >= 0) {
            Expr tied = rules.compare(ComparisonOperator.EQUAL, left.get(field), right.get(field));
            rest = Conditions.any(List.of(
                    rules.compare(strict, left.get(field), right.get(field)), Conditions.all(List.of(tied, rest))));
        }
        return rest;
    }
}
