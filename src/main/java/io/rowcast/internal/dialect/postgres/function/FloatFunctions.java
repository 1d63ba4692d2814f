package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.DOUBLE;
import static io.rowcast.internal.type.SqlType.REAL;
import static java.lang.Double.doubleToLongBits;
import static java.lang.Double.isInfinite;
import static java.lang.Double.longBitsToDouble;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Float arithmetic, which raises where IEEE 754 would overflow to infinity or underflow to zero. */
final class FloatFunctions {

    private static final double RADIANS_PER_DEGREE = 0.017453292519943295;

    private FloatFunctions() {}

    static void addTo(FunctionTable table) {
        for (SqlType left : List.of(REAL, DOUBLE)) {
            for (SqlType right : List.of(REAL, DOUBLE)) {
                SqlType wider = left.equals(right) ? left : DOUBLE;
                table.words("+", left, right, wider, (a, b) -> add(wider, longBitsToDouble(a), longBitsToDouble(b)));
                table.words("-", left, right, wider, (a, b) -> add(wider, longBitsToDouble(a), -longBitsToDouble(b)));
                table.words("*", left, right, wider, (a, b) -> times(wider, longBitsToDouble(a), longBitsToDouble(b)));
                table.words("/", left, right, wider, (a, b) -> over(wider, longBitsToDouble(a), longBitsToDouble(b)));
            }
            unary(table, "+", left, a -> a);
            unary(table, "-", left, a -> -a);
            unary(table, "abs", left, Math::abs);
        }
        unary(table, "sign", DOUBLE, a -> a > 0 ? 1 : a < 0 ? -1 : 0);
        unary(table, "ceil", DOUBLE, Math::ceil);
        unary(table, "ceiling", DOUBLE, Math::ceil);
        unary(table, "floor", DOUBLE, Math::floor);
        unary(table, "round", DOUBLE, Math::rint);
        unary(table, "trunc", DOUBLE, a -> a < 0 ? Math.ceil(a) : Math.floor(a));
        unary(table, "sqrt", DOUBLE, FloatFunctions::squareRoot);
        table.word("degrees", DOUBLE, DOUBLE, a -> over(DOUBLE, longBitsToDouble(a), RADIANS_PER_DEGREE));
        table.word("radians", DOUBLE, DOUBLE, a -> times(DOUBLE, longBitsToDouble(a), RADIANS_PER_DEGREE));
        table.values("pi", List.of(), DOUBLE, arguments -> Math.PI);
    }

    /** The word of a result. For a real, rounding the double gives what single precision would have. */
    static long checked(SqlType type, double result, boolean mayBeInfinite, boolean mayBeZero) {
        double value = type.kind() == TypeKind.REAL ? (float) result : result;
        if (isInfinite(value) && !mayBeInfinite) {
            throw new EvaluationException("value out of range: overflow");
        }
        if (value == 0 && !mayBeZero) {
            throw new EvaluationException("value out of range: underflow");
        }
        return doubleToLongBits(value);
    }

    static double squareRoot(double value) {
        if (value < 0) {
            throw new EvaluationException("cannot take square root of a negative number");
        }
        return Math.sqrt(value);
    }

    private static void unary(FunctionTable table, String name, SqlType type, DoubleUnaryOperator body) {
        table.word(name, type, type, word -> doubleToLongBits(body.applyAsDouble(longBitsToDouble(word))));
    }

    private static long add(SqlType type, double a, double b) {
        return checked(type, a + b, isInfinite(a) || isInfinite(b), true);
    }

    private static long times(SqlType type, double a, double b) {
        return checked(type, a * b, isInfinite(a) || isInfinite(b), a == 0 || b == 0);
    }

    private static long over(SqlType type, double a, double b) {
        if (b == 0 && !Double.isNaN(a)) {
            throw NumberFunctions.divisionByZero();
        }
        return checked(type, a / b, isInfinite(a), a == 0 || isInfinite(b));
    }
}
