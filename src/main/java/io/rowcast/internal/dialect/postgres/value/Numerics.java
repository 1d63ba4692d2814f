package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The limits of the number types. A numeric is a {@link BigDecimal}, or a {@link Double} when it is not finite. */
public final class Numerics {

    /** The most digits that a numeric has before its point. */
    public static final int MAX_WHOLE_DIGITS = 131_072;

    /** The most digits that a numeric has after its point. */
    public static final int MAX_SCALE = 16_383;

    /** Beyond this, a few characters would stand for a number that takes long to write out. */
    static final int MAX_EXPONENT = 1000;

    private Numerics() {}

    public static EvaluationException outOfRange(SqlType type) {
        return new EvaluationException(type + " out of range");
    }

    /** The value itself, if the integer type holds it. */
    public static long checked(SqlType type, long value) {
        long narrowed = switch (type.kind()) {
            case SMALLINT -> (short) value;
            case INTEGER -> (int) value;
            default -> value;
        };
        if (narrowed != value) {
            throw outOfRange(type);
        }
        return value;
    }

    /** The value with a scale of 0 or more, if numeric holds it. */
    public static BigDecimal checked(BigDecimal value) {
        if (value.scale() > MAX_SCALE || wholeDigits(value) > MAX_WHOLE_DIGITS) {
            throw outOfRange(SqlType.NUMERIC);
        }
        return value.scale() < 0 ? value.setScale(0, RoundingMode.UNNECESSARY) : value;
    }

    /** As {@link #checked(BigDecimal)}, for a number from outside that was written in this many characters. */
    static BigDecimal checked(BigDecimal value, int written) {
        boolean inRange = value.scale() <= MAX_SCALE && wholeDigits(value) <= MAX_WHOLE_DIGITS;
        if (inRange && (value.scale() < -MAX_EXPONENT || value.scale() - written > MAX_EXPONENT)) {
            throw Input.notReproduced(SqlType.NUMERIC, "keep the exponent within 1,000");
        }
        return checked(value);
    }

    /** Digits before the point; for a fraction, minus the zeros that follow the point. */
    public static long wholeDigits(BigDecimal value) {
        return value.signum() == 0 ? Integer.MIN_VALUE : (long) value.precision() - value.scale();
    }
}
