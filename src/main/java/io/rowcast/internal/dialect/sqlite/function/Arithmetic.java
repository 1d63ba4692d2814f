package io.rowcast.internal.dialect.sqlite.function;

import io.rowcast.internal.dialect.sqlite.value.Numbers;
import io.rowcast.internal.dialect.sqlite.value.Texts;
import io.rowcast.internal.error.EvaluationException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Integers that overflow become reals, and what has no result is NULL. */
final class Arithmetic {

    private static final double LARGEST_WITH_FRACTION = 0x1p52;
    private static final int MAX_PLACES = 30;

    private Arithmetic() {}

    static @Nullable Object apply(Object left, Object right, LongBinaryOperator exact, DoubleBinaryOperator inexact) {
        if (Numbers.of(left) instanceof Long first && Numbers.of(right) instanceof Long second) {
            try {
                return exact.applyAsLong(first, second);
            } catch (ArithmeticException overflow) {
                return inexact.applyAsDouble(Numbers.real(left), Numbers.real(right));
            }
        }
        double result = inexact.applyAsDouble(Numbers.real(left), Numbers.real(right));
        return Double.isNaN(result) ? null : result;
    }

    static @Nullable Object divide(Object left, Object right) {
        return Numbers.real(right) == 0
                ? null
                : apply(left, right, (a, b) -> b == -1 ? Math.negateExact(a) : a / b, (a, b) -> a / b);
    }

    /** It works on integers, but gives a real unless both operands are integers. */
    static @Nullable Object remainder(Object left, Object right) {
        long divisor = Numbers.integer(right);
        if (divisor == 0) {
            return null;
        }
        long rest = Numbers.integer(left) % divisor;
        return Numbers.of(left) instanceof Long && Numbers.of(right) instanceof Long
                ? (Object) rest
                : (Object) (double) rest;
    }

    /** A negative distance shifts the other way. */
    static long shift(long value, long distance, boolean left) {
        boolean far = distance >= Long.SIZE || distance <= -Long.SIZE;
        if (left == (distance >= 0)) {
            return far ? 0 : value << Math.abs(distance);
        }
        return value >> (far ? Long.SIZE - 1 : Math.abs(distance));
    }

    static Object abs(Object value) {
        if (value instanceof Long whole) {
            if (whole == Long.MIN_VALUE) {
                throw new EvaluationException("integer overflow");
            }
            return Math.abs(whole);
        }
        double real = Numbers.real(value);
        return real < 0 ? -real : real;
    }

    static double round(double real, long places) {
        double size = Math.abs(real);
        if (size > LARGEST_WITH_FRACTION) {
            return real;
        }
        if (places <= 0 || size == 0) {
            return (double) (long) (real + (real < 0 ? -0.5 : 0.5));
        }
        BigDecimal rounded = Texts.decoded(size).setScale((int) Math.min(places, MAX_PLACES), RoundingMode.HALF_UP);
        return Math.copySign(Numbers.real(rounded.toPlainString()), real);
    }

    /** Like the next two, it gives NULL for what is not a number from its start to its end. */
    static @Nullable Object whole(Object value, DoubleUnaryOperator rounding) {
        Object number = Numbers.ifWellFormed(value);
        return number instanceof Double real
                ? (Object) rounding.applyAsDouble(real)
                : number instanceof Long ? number : null;
    }

    static @Nullable Long sign(Object value) {
        return Numbers.ifWellFormed(value) instanceof Number number
                ? (Long) (long) Math.signum(number.doubleValue())
                : null;
    }

    static @Nullable Double modulo(Object left, Object right) {
        double rest = Numbers.ifWellFormed(left) instanceof Number first
                        && Numbers.ifWellFormed(right) instanceof Number second
                ? first.doubleValue() % second.doubleValue()
                : Double.NaN;
        return Double.isNaN(rest) ? null : rest;
    }
}
