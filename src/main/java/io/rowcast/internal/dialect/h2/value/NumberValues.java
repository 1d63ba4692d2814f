package io.rowcast.internal.dialect.h2.value;

import io.rowcast.internal.dialect.common.ValueOrdering;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** H2's numbers. It has no negative zero, and takes a float for the decimal that Java prints. */
public final class NumberValues {

    private NumberValues() {}

    /** The same number in a type; null if digits would be lost, other than to the nearest float. */
    public static @Nullable Object exactly(SqlType type, Number number) {
        if (type.kind().isFloat()) {
            return cast(type, number);
        }
        if (!isFinite(number)) {
            return H2Types.isDecfloat(type) ? Double.valueOf(number.doubleValue()) : null;
        }
        if (type.kind() == TypeKind.NUMERIC) {
            BigDecimal value = decimal(type, exact(number));
            return value.scale() < type.scale() ? value.setScale(type.scale(), RoundingMode.UNNECESSARY) : value;
        }
        try {
            long whole = isWhole(number) ? number.longValue() : exact(number).longValueExact();
            return fits(type, whole) ? Words.toValue(type, whole) : null;
        } catch (ArithmeticException lossy) {
            return null;
        }
    }

    /** As an operand becomes the type of an operation: a decimal keeps its own scale. */
    public static Object widened(SqlType type, Number number) {
        return type.kind() == TypeKind.NUMERIC && isFinite(number) ? decimal(type, exact(number)) : cast(type, number);
    }

    /** As CAST does, which rounds half away from zero, but a float to an integer half up. */
    public static Object cast(SqlType type, Number number) {
        if (type.kind() == TypeKind.REAL) {
            return number.floatValue() + 0f;
        }
        if (type.kind() == TypeKind.DOUBLE || (!isFinite(number) && H2Types.isDecfloat(type))) {
            return number.doubleValue() + 0.0;
        }
        if (!isFinite(number) && type.kind() == TypeKind.NUMERIC) {
            throw outOfRange(type);
        }
        if (H2Types.isDecfloat(type)) {
            return decimal(type, exact(number).round(new MathContext(Math.max(0, type.precision()))));
        }
        if (type.kind() == TypeKind.NUMERIC) {
            BigDecimal value = exact(number).setScale(type.scale(), RoundingMode.HALF_UP);
            if (value.precision() > type.precision()) {
                throw outOfRange(type);
            }
            return value;
        }
        if (number instanceof Double || number instanceof Float) {
            if (Math.abs(number.doubleValue()) > 0x1p63) {
                throw outOfRange(type);
            }
            return Words.toValue(type, checked(type, Math.round(number.doubleValue())));
        }
        // H2 checks the range before it rounds.
        if (!isWhole(number) && exactly(SqlType.BIGINT, exact(number).setScale(0, RoundingMode.UP)) == null) {
            throw outOfRange(type);
        }
        long rounded = isWhole(number)
                ? number.longValue()
                : exact(number).setScale(0, RoundingMode.HALF_UP).longValue();
        return Words.toValue(type, checked(type, rounded));
    }

    /** A decimal as the engine holds one of this type. */
    public static BigDecimal decimal(SqlType type, BigDecimal number) {
        BigDecimal value = H2Types.isDecfloat(type) ? ValueOrdering.stripped(number) : number;
        if (value.scale() > H2Types.MAX_PRECISION
                || (long) value.precision() - Math.min(0, value.scale()) > H2Types.MAX_PRECISION) {
            throw new EvaluationException("a number has more than 100,000 digits, which is the limit");
        }
        return value.scale() < 0 ? value.setScale(0, RoundingMode.UNNECESSARY) : value;
    }

    public static BigDecimal exact(Number number) {
        if (number instanceof BigDecimal value) {
            return value;
        }
        return isWhole(number) ? BigDecimal.valueOf(number.longValue()) : new BigDecimal(number.toString());
    }

    public static long checked(SqlType type, long value) {
        if (!fits(type, value)) {
            throw outOfRange(type);
        }
        return value;
    }

    public static EvaluationException outOfRange(SqlType type) {
        return new EvaluationException("numeric value out of range for " + type);
    }

    public static boolean isFinite(Number number) {
        return !(number instanceof Double || number instanceof Float) || Double.isFinite(number.doubleValue());
    }

    private static boolean fits(SqlType type, long value) {
        return switch (type.kind()) {
            case BIGINT -> true;
            case INTEGER -> value == (int) value;
            default -> type.name().equals(H2Types.TINYINT.name()) ? value == (byte) value : value == (short) value;
        };
    }

    private static boolean isWhole(Number number) {
        return number instanceof Long || number instanceof Integer || number instanceof Short || number instanceof Byte;
    }
}
