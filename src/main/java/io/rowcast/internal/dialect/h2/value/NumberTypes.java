package io.rowcast.internal.dialect.h2.value;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.List;

/** The types that H2 gives to operations on numbers. The scale of a quotient follows from its operands' precision. */
public final class NumberTypes {

    /** A division to more digits than this takes too long to do for each row. */
    private static final int MAX_QUOTIENT_DIGITS = 1000;

    private static final List<String> ORDER =
            List.of("tinyint", "smallint", "integer", "bigint", "numeric", "real", "double precision", "decfloat");

    private static final List<Integer> DIGITS = List.of(3, 5, 10, 19, 0, 7, 17, 0);

    private NumberTypes() {}

    /** The type, without modifiers, in which two numbers meet. A float does not hold every wider exact number. */
    public static SqlType common(SqlType one, SqlType other) {
        boolean ordered = ORDER.indexOf(one.name()) >= ORDER.indexOf(other.name());
        SqlType high = ordered ? one : other;
        TypeKind low = (ordered ? other : one).kind();
        if (high.kind().isFloat() && (low == TypeKind.BIGINT || low == TypeKind.NUMERIC)) {
            return H2Types.DECFLOAT;
        }
        return high.kind() == TypeKind.REAL && low == TypeKind.INTEGER ? SqlType.DOUBLE : H2Types.bare(high);
    }

    /** That of alternatives. */
    public static SqlType higher(SqlType one, SqlType other) {
        SqlType common = common(one, other);
        if (one.equals(other) || !common.equals(SqlType.NUMERIC) || !isKnown(one) || !isKnown(other)) {
            return one.equals(other) ? one : common;
        }
        int scale = Math.max(one.scale(), other.scale());
        return sized(common, Math.max(digits(one) - one.scale(), digits(other) - other.scale()) + scale, scale);
    }

    public static SqlType ofOperation(String operator, SqlType left, SqlType right) {
        SqlType common = common(left, right);
        if (common.kind() != TypeKind.NUMERIC) {
            return common;
        }
        SqlType type = isKnown(left) && isKnown(right) ? sizedResult(operator, common, left, right) : common;
        if (operator.equals("/")) {
            requireQuotient(type);
        }
        return type;
    }

    private static SqlType sizedResult(String operator, SqlType common, SqlType left, SqlType right) {
        if (operator.equals("*")) {
            int scale = H2Types.isDecfloat(common) ? 0 : left.scale() + right.scale();
            return sized(common, digits(left) + digits(right), scale);
        }
        if (H2Types.isDecfloat(common)) {
            return sized(common, Math.max(digits(left), digits(right)) + 1, 0);
        }
        if (!operator.equals("/")) {
            int scale = Math.max(left.scale(), right.scale());
            return sized(
                    common, Math.max(digits(left) - left.scale(), digits(right) - right.scale()) + scale + 1, scale);
        }
        int scale = Math.min(H2Types.MAX_PRECISION, Math.max(0, left.scale() - right.scale() + 2 * digits(right)));
        int precision = digits(left) + right.scale() - left.scale() + scale;
        int excess = Math.min(Math.max(0, precision - H2Types.MAX_PRECISION), scale);
        return sized(common, precision - excess, scale - excess);
    }

    /** Refuses the type of a quotient or an average whose digits the engine cannot, or will not, work out. */
    public static void requireQuotient(SqlType type) {
        if (!isKnown(type)) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "H2 takes a quotient's digits from the precision of its operands, which the engine cannot tell here."
                            + " Cast a column or a bind to numeric(p, s), or write one literal");
        }
        if ((H2Types.isDecfloat(type) ? type.precision() : type.scale()) > MAX_QUOTIENT_DIGITS) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "H2 works out a quotient here to more than 1,000 digits. Give its operands a precision");
        }
    }

    public static boolean isKnown(SqlType type) {
        return type.kind() != TypeKind.NUMERIC || type.precision() != SqlType.UNSET;
    }

    /** The decimal digits that a type can have. */
    public static int digits(SqlType type) {
        return type.kind() == TypeKind.NUMERIC ? type.precision() : DIGITS.get(ORDER.indexOf(type.name()));
    }

    public static SqlType sized(SqlType type, int precision, int scale) {
        return type.withModifiers(
                Math.max(1, Math.min(precision, H2Types.MAX_PRECISION)), Math.min(scale, H2Types.MAX_PRECISION));
    }
}
