package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.INTEGER;
import static io.rowcast.internal.type.SqlType.NUMERIC;

import io.rowcast.internal.dialect.common.ValueOrdering;
import io.rowcast.internal.dialect.postgres.value.Numerics;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/** Numeric arithmetic, with the scale that the database gives each result. */
final class NumericFunctions {

    /** The database computes in groups of this many digits, and chooses scales by them. */
    static final int GROUP = 4;

    static final int SIGNIFICANT_DIGITS = 16;
    static final int MAX_CHOSEN_SCALE = 1000;

    private NumericFunctions() {}

    static void addTo(FunctionTable table) {
        binary(table, "+", BigDecimal::add, Double::sum);
        binary(table, "-", BigDecimal::subtract, (a, b) -> a - b);
        binary(table, "*", NumericFunctions::multiply, (a, b) -> a * b);
        binary(table, "/", NumericFunctions::divide, (a, b) -> a / divisor(a, b));
        binary(table, "div", NumericFunctions::wholeQuotient, (a, b) -> a / divisor(a, b));
        for (String name : List.of("%", "mod")) {
            table.values(name, List.of(NUMERIC, NUMERIC), NUMERIC, both -> remainder(both[0], both[1]));
        }
        unary(table, "+", a -> a, a -> a);
        unary(table, "-", BigDecimal::negate, a -> -a);
        unary(table, "abs", BigDecimal::abs, Math::abs);
        unary(table, "sign", a -> BigDecimal.valueOf(a.signum()), Math::signum);
        unary(table, "sqrt", NumericFunctions::squareRoot, FloatFunctions::squareRoot);
        unary(table, "trim_scale", ValueOrdering::stripped, a -> a);
        unary(table, "ceil", a -> a.setScale(0, RoundingMode.CEILING), a -> a);
        unary(table, "ceiling", a -> a.setScale(0, RoundingMode.CEILING), a -> a);
        unary(table, "floor", a -> a.setScale(0, RoundingMode.FLOOR), a -> a);
        rounding(table, "round", RoundingMode.HALF_UP);
        rounding(table, "trunc", RoundingMode.DOWN);
        table.values("scale", List.of(NUMERIC), INTEGER, one -> one[0] instanceof BigDecimal a ? a.scale() : null);
    }

    /** The quotient to at least 16 significant digits, and to no smaller a scale than either operand's. */
    static BigDecimal divide(BigDecimal a, BigDecimal b) {
        divisor(0, b.signum());
        int weight = weight(a) - weight(b) - (leadingGroup(a) <= leadingGroup(b) ? 1 : 0);
        int scale = Math.max(SIGNIFICANT_DIGITS - GROUP * weight, Math.max(a.scale(), b.scale()));
        return a.divide(b, Math.min(scale, MAX_CHOSEN_SCALE), RoundingMode.HALF_UP);
    }

    private static void unary(
            FunctionTable table, String name, UnaryOperator<BigDecimal> finite, DoubleUnaryOperator otherwise) {
        table.values(
                name,
                List.of(NUMERIC),
                NUMERIC,
                one -> one[0] instanceof BigDecimal a
                        ? Numerics.checked(finite.apply(a))
                        : numeric(otherwise.applyAsDouble((Double) one[0])));
    }

    private static void binary(
            FunctionTable table, String name, BinaryOperator<BigDecimal> finite, DoubleBinaryOperator otherwise) {
        table.values(
                name,
                List.of(NUMERIC, NUMERIC),
                NUMERIC,
                both -> both[0] instanceof BigDecimal a && both[1] instanceof BigDecimal b
                        ? Numerics.checked(finite.apply(a, b))
                        : numeric(otherwise.applyAsDouble(standIn(both[0]), standIn(both[1]))));
    }

    private static void rounding(FunctionTable table, String name, RoundingMode mode) {
        unary(table, name, a -> a.setScale(0, mode), a -> a);
        table.values(name, List.of(NUMERIC, INTEGER), NUMERIC, both -> {
            int scale = Math.max(-Numerics.MAX_WHOLE_DIGITS - 1, Math.min((Integer) both[1], Numerics.MAX_SCALE));
            if (!(both[0] instanceof BigDecimal a)) {
                return both[0];
            }
            // The JDK would work out a power of ten with that many digits first.
            return -scale > Math.max(0, Numerics.wholeDigits(a))
                    ? BigDecimal.ZERO
                    : Numerics.checked(a.setScale(scale, mode));
        });
    }

    /** Beside NaN or an infinity, only the sign of a finite operand counts. */
    private static double standIn(Object operand) {
        return operand instanceof BigDecimal number ? number.signum() : (Double) operand;
    }

    static Object numeric(double result) {
        return Double.isFinite(result) ? BigDecimal.valueOf((long) result) : Double.valueOf(result);
    }

    private static double divisor(double dividend, double divisor) {
        if (divisor == 0 && !Double.isNaN(dividend)) {
            throw NumberFunctions.divisionByZero();
        }
        return divisor;
    }

    private static BigDecimal multiply(BigDecimal a, BigDecimal b) {
        BigDecimal product = a.multiply(b);
        return product.scale() > Numerics.MAX_SCALE
                ? product.setScale(Numerics.MAX_SCALE, RoundingMode.HALF_UP)
                : product;
    }

    private static BigDecimal wholeQuotient(BigDecimal a, BigDecimal b) {
        divisor(0, b.signum());
        return a.divide(b, 0, RoundingMode.DOWN);
    }

    private static Object remainder(Object dividend, Object divisor) {
        if (dividend instanceof BigDecimal a && divisor instanceof BigDecimal b) {
            return a.subtract(wholeQuotient(a, b).multiply(b));
        }
        double a = standIn(dividend);
        return Double.isNaN(a % divisor(a, standIn(divisor))) ? Double.valueOf(Double.NaN) : dividend;
    }

    private static BigDecimal squareRoot(BigDecimal value) {
        FloatFunctions.squareRoot(value.signum());
        int wholeDigits = weight(value) * GROUP / 2 + 1;
        return squareRoot(value, Math.min(Math.max(SIGNIFICANT_DIGITS - wholeDigits, value.scale()), MAX_CHOSEN_SCALE));
    }

    static BigDecimal squareRoot(BigDecimal value, int scale) {
        BigInteger root = wholeRoot(value.scaleByPowerOfTen(2 * (scale + 1)).toBigInteger());
        return new BigDecimal(root, scale + 1).setScale(scale, RoundingMode.HALF_UP);
    }

    /**
     * Rounded down. The JDK's takes every step at full length, and seconds for the longest numerics. The root of the upper
     * half is right in half its bits, so one step of Newton's method leaves it at most 1 too large.
     */
    static BigInteger wholeRoot(BigInteger value) {
        if (value.bitLength() < Long.SIZE) {
            return value.sqrt();
        }
        int dropped = value.bitLength() / 4 - 1;
        BigInteger guess = wholeRoot(value.shiftRight(2 * dropped)).shiftLeft(dropped);
        BigInteger root = guess.add(value.divide(guess)).shiftRight(1);
        return root.multiply(root).compareTo(value) > 0 ? root.subtract(BigInteger.ONE) : root;
    }

    /** The position of the first group that is not zero; 0 is the group before the point. */
    static int weight(BigDecimal value) {
        return value.signum() == 0 ? 0 : Math.floorDiv(value.precision() - value.scale() - 1, GROUP);
    }

    private static int leadingGroup(BigDecimal value) {
        // Without setScale, intValue goes by way of a BigInteger.
        BigDecimal leading = value.scaleByPowerOfTen(-GROUP * weight(value));
        return Math.abs(leading.setScale(0, RoundingMode.DOWN).intValue());
    }
}
