package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Turns any of Java's numbers into a number type, or throws {@link ArithmeticException} if digits would be lost. */
final class JavaNumbers {

    private JavaNumbers() {}

    static Object toInteger(SqlType type, Number value) {
        long whole = isWhole(value) ? value.longValue() : decimal(value).longValueExact();
        return Words.toValue(type, Numerics.checked(type, whole));
    }

    static Object toNumeric(SqlType type, Number value) {
        if (isNonFinite(value)) {
            return value.doubleValue();
        }
        BigDecimal number = Numerics.checked(decimal(value), Numerics.MAX_SCALE);
        return type.precision() != SqlType.UNSET && number.scale() < type.scale()
                ? number.setScale(type.scale(), RoundingMode.UNNECESSARY)
                : number;
    }

    /** The nearest float: few decimals have an exact one. */
    static Object toFloat(SqlType type, Number value) {
        double nearest = type.kind() == TypeKind.REAL ? value.floatValue() : value.doubleValue();
        if ((Double.isInfinite(nearest) && !isNonFinite(value))
                || (nearest == 0 && decimal(value).signum() != 0)) {
            throw Numerics.outOfRange(type);
        }
        return Words.toValue(type, Double.doubleToLongBits(nearest));
    }

    private static boolean isWhole(Number value) {
        return value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte;
    }

    private static boolean isNonFinite(Number value) {
        return (value instanceof Double || value instanceof Float) && !Double.isFinite(value.doubleValue());
    }

    private static BigDecimal decimal(Number value) {
        if (value instanceof BigDecimal number) {
            return number;
        }
        if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        }
        if (isWhole(value)) {
            return BigDecimal.valueOf(value.longValue());
        }
        if ((value instanceof Double || value instanceof Float) && !isNonFinite(value)) {
            return new BigDecimal(
                    (value instanceof Float ? FloatText.REAL : FloatText.DOUBLE).format(value.doubleValue()));
        }
        throw new ArithmeticException("not a finite number");
    }
}
