package io.rowcast.internal.dialect.postgres.function;

import static java.lang.Double.doubleToLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rowcast.internal.dialect.postgres.value.Numerics;
import io.rowcast.internal.dialect.postgres.value.PostgresValues;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The casts from one number type to another, and between integers and bytes. */
final class NumberCasts {

    private static final MathContext REAL_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);
    private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

    private NumberCasts() {}

    static Routine.Body body(SqlType from, SqlType to, PostgresValues values) {
        if (from.kind() == TypeKind.NUMERIC) {
            return (Routine.OnValues) arguments -> values.convert(
                    to,
                    to.kind().isInteger() && arguments[0] instanceof BigDecimal number
                            ? number.setScale(0, RoundingMode.HALF_UP)
                            : arguments[0]);
        }
        if (to.kind() == TypeKind.NUMERIC) {
            return (Routine.OnValues) arguments -> toNumeric(from, (Number) arguments[0]);
        }
        return from.kind().isInteger() ? fromInteger(to) : fromFloat(to);
    }

    /** Rounds half to even, as a float does on its way to an integer. */
    static long rounded(SqlType type, double value) {
        double whole = Math.rint(value);
        if (whole >= -0x1p63 && whole < 0x1p63) {
            return (long) whole;
        }
        throw Numerics.outOfRange(type);
    }

    static byte[] toBytes(SqlType from, Number number) {
        byte[] bytes =
                ByteBuffer.allocate(Long.BYTES).putLong(number.longValue()).array();
        return Arrays.copyOfRange(bytes, Long.BYTES - width(from), Long.BYTES);
    }

    static Object fromBytes(SqlType to, byte[] bytes) {
        if (bytes.length > width(to)) {
            throw Numerics.outOfRange(to);
        }
        return Words.toValue(to, new BigInteger(1, bytes).longValue());
    }

    private static int width(SqlType integer) {
        return switch (integer.kind()) {
            case SMALLINT -> Short.BYTES;
            case INTEGER -> Integer.BYTES;
            default -> Long.BYTES;
        };
    }

    private static Object toNumeric(SqlType from, Number number) {
        if (from.kind().isInteger()) {
            return BigDecimal.valueOf(number.longValue());
        }
        double value = number.doubleValue();
        if (!Double.isFinite(value)) {
            return value;
        }
        MathContext digits = from.kind() == TypeKind.REAL ? REAL_DIGITS : DOUBLE_DIGITS;
        return Numerics.checked(new BigDecimal(value, digits).stripTrailingZeros());
    }

    private static Routine.OnWord fromInteger(SqlType to) {
        return switch (to.kind()) {
            case REAL -> word -> doubleToLongBits((float) word);
            case DOUBLE -> word -> doubleToLongBits((double) word);
            default -> word -> Numerics.checked(to, word);
        };
    }

    private static Routine.OnWord fromFloat(SqlType to) {
        if (to.kind().isInteger()) {
            return word -> Numerics.checked(to, rounded(to, longBitsToDouble(word)));
        }
        return word -> {
            double value = longBitsToDouble(word);
            return FloatFunctions.checked(to, value, Double.isInfinite(value), value == 0);
        };
    }
}
