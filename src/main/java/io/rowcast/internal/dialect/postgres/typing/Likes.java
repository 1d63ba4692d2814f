package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.LikePattern;
import io.rowcast.internal.dialect.postgres.function.ArrayFunctions;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TextPattern;
import io.rowcast.internal.type.TypeKind;
import java.util.List;

/** Types LIKE and ILIKE. */
final class Likes {

    private final Conversions conversions;
    private final Collations collations;

    Likes(Conversions conversions, Collations collations) {
        this.conversions = conversions;
        this.collations = collations;
    }

    /** The operands are the value, the pattern and perhaps the escape. */
    Operand like(boolean ignoreCase, List<Operand> operands) {
        Operand value = value(operands.get(0));
        Operand pattern = text(operands.get(1));
        if (operands.size() > 2) {
            pattern = Conversions.call(LikePattern.ESCAPE, List.of(pattern, text(operands.get(2))));
        }
        List<Operand> sides = List.of(value, pattern);
        collations.requireBytewiseEquality(sides);
        if (ignoreCase) {
            Routine lower = collations.caseFunction("lower", sides);
            value = Conversions.call(lower, List.of(value));
            pattern = Conversions.call(lower, List.of(pattern));
        }
        Expr compiled = new Expr.Call(LikePattern.COMPILE, List.of(pattern.expr()));
        return Operand.of(new Expr.Like(value.expr(), compiled), sides);
    }

    Expr quantified(boolean ignoreCase, boolean all, Operand operand, Operand array) {
        requireText(Comparisons.elementType(array));
        Operand value = value(operand);
        Operand patterns = conversions.convert(array, SqlType.arrayOf(SqlType.TEXT));
        List<Operand> sides = List.of(value, patterns);
        collations.requireBytewiseEquality(sides);
        if (ignoreCase) {
            Routine lower = collations.caseFunction("lower", sides);
            value = Conversions.call(lower, List.of(value));
            patterns = Conversions.call(ArrayFunctions.mapping(lower), List.of(patterns));
        }
        patterns = Conversions.call(ArrayFunctions.mapping(LikePattern.COMPILE), List.of(patterns));
        Routine any = ArrayFunctions.any(
                all ? "not like" : "like",
                SqlType.TEXT,
                patterns.type(),
                (text, pattern) -> ((TextPattern) pattern).matches((String) text) != all);
        Expr found = new Expr.Call(any, List.of(value.expr(), patterns.expr()));
        return all ? new Expr.Test(Expr.Test.Kind.NOT, found) : found;
    }

    /** The padding of a char(n) counts here, unlike in a comparison. */
    private Operand value(Operand operand) {
        return operand.kind() == TypeKind.CHAR ? operand.relabelled(SqlType.TEXT) : text(operand);
    }

    private Operand text(Operand operand) {
        requireText(operand.type());
        return conversions.convert(operand, SqlType.TEXT);
    }

    private void requireText(SqlType type) {
        Conversions.requireModelled(type);
        if (type.kind() == TypeKind.BYTEA) {
            throw ErrorCode.NEEDS_REREAD.exception("the query uses LIKE on bytea");
        }
        if (!conversions.isImplicit(type, SqlType.TEXT)) {
            throw ErrorCode.TYPE_MISMATCH.exception("LIKE needs text, not " + type + ". Add a cast");
        }
    }
}
