package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.Interval;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** What a type's length, precision and scale do to its values. */
public final class Modifiers {

    private static final int SUBSECOND_DIGITS = 6;

    private Modifiers() {}

    /** Whether {@link #apply} can change or refuse a value of the type. */
    public static boolean limit(SqlType type) {
        return switch (type.kind()) {
            case NUMERIC, VARCHAR, CHAR -> type.precision() != SqlType.UNSET;
            case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
                type.precision() != SqlType.UNSET && type.precision() < SUBSECOND_DIGITS;
            default -> false;
        };
    }

    /** Rounds, cuts or pads a value as a cast to the type does. */
    public static Object apply(SqlType type, Object value) {
        if (!limit(type)) {
            return value;
        }
        return switch (type.kind()) {
            case NUMERIC -> roundNumeric(type, value);
            case VARCHAR -> cut((String) value, type.precision());
            case CHAR -> pad(cut((String) value, type.precision()), type.precision());
            case INTERVAL -> roundInterval(type, (Interval) value);
            default -> Words.toValue(type, roundMicros(type, Words.of(type, value)));
        };
    }

    static String pad(String text, int length) {
        int missing = length - text.codePointCount(0, text.length());
        return missing > 0 ? text + " ".repeat(missing) : text;
    }

    private static String cut(String text, int length) {
        return text.codePointCount(0, text.length()) > length
                ? text.substring(0, text.offsetByCodePoints(0, length))
                : text;
    }

    private static Object roundNumeric(SqlType type, Object value) {
        if (value instanceof BigDecimal number) {
            BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
            if (Numerics.wholeDigits(rounded) <= type.precision() - type.scale()) {
                return Numerics.checked(rounded);
            }
        } else if (((Double) value).isNaN()) {
            return value;
        }
        throw new EvaluationException("numeric field overflow");
    }

    private static Interval roundInterval(SqlType type, Interval interval) {
        return new Interval(interval.months(), interval.days(), roundMicros(type, interval.microseconds()));
    }

    private static long roundMicros(SqlType type, long micros) {
        if (Words.isInfinite(micros)) {
            return micros;
        }
        long unit = (long) Math.pow(10, SUBSECOND_DIGITS - type.precision());
        long size = Math.abs(micros) + unit / 2;
        if (size < 0) {
            throw Numerics.outOfRange(type);
        }
        return Long.signum(micros) * (size - size % unit);
    }
}
