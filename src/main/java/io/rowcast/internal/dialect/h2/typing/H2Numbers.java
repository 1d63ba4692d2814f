package io.rowcast.internal.dialect.h2.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.dialect.h2.value.NumberTypes;
import io.rowcast.internal.dialect.h2.value.NumberValues;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arithmetic, and the functions of numbers. Integers overflow at the wider operand's width; floats never do. */
final class H2Numbers {

    private final Coercions coercions;

    H2Numbers(Coercions coercions) {
        this.coercions = coercions;
    }

    Operand operator(String operator, List<Operand> operands) {
        if (!operands.stream().allMatch(operand -> H2Types.isNumber(operand.type()))) {
            throw Coercions.unknown("the operator " + operator + " on "
                    + operands.stream()
                            .map(operand -> coercions.settled(operand).type())
                            .toList());
        }
        Operand left = operands.get(0);
        if (operands.size() == 1) {
            return operator.equals("+") ? left : signed("-", left);
        }
        Operand right = operands.get(1);
        if (operator.equals("%")) {
            return remainder(left, right);
        }
        return binary(operator, NumberTypes.ofOperation(operator, left.type(), right.type()), left, right);
    }

    private Operand binary(String operator, SqlType type, Operand left, Operand right) {
        List<Operand> both = List.of(coercions.widen(left, type), coercions.widen(right, type));
        char symbol = operator.charAt(0);
        if (type.kind().isInteger()) {
            return Coercions.call(operator, type, both, (Routine.OnWords) (a, b) -> whole(symbol, type, a, b));
        }
        if (type.kind().isFloat()) {
            return Coercions.onValues(
                    operator,
                    type,
                    both,
                    all -> NumberValues.cast(
                            type, floating(symbol, ((Number) all[0]).doubleValue(), ((Number) all[1]).doubleValue())));
        }
        return Coercions.onValues(operator, type, both, all -> decimal(symbol, type, (Number) all[0], (Number) all[1]));
    }

    /** It has the divisor's type. */
    private Operand remainder(Operand left, Operand right) {
        SqlType common = NumberTypes.common(left.type(), right.type());
        if (!common.kind().isInteger() && !common.name().equals(right.type().name())) {
            throw Coercions.unknown("the remainder of " + left.type() + " by " + right.type());
        }
        if (H2Types.isDecfloat(common)) {
            throw Coercions.unknown("the remainder of a decfloat");
        }
        Operand result = binary("%", common.kind().isInteger() ? common : right.type(), left, right);
        return common.kind().isInteger() ? coercions.cast(result, right.type()) : result;
    }

    private static long whole(char operator, SqlType type, long a, long b) {
        requireDivisor(operator, b == 0);
        try {
            return NumberValues.checked(
                    type,
                    switch (operator) {
                        case '+' -> Math.addExact(a, b);
                        case '-' -> Math.subtractExact(a, b);
                        case '*' -> Math.multiplyExact(a, b);
                        case '/' -> b == -1 ? Math.negateExact(a) : a / b;
                        default -> a % b;
                    });
        } catch (ArithmeticException overflow) {
            throw NumberValues.outOfRange(type);
        }
    }

    /** For two reals, rounding this to a float gives what float arithmetic does. */
    private static double floating(char operator, double a, double b) {
        requireDivisor(operator, b == 0);
        return switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            default -> a % b;
        };
    }

    private static Object decimal(char operator, SqlType type, Number left, Number right) {
        if (!(left instanceof BigDecimal a && right instanceof BigDecimal b)) {
            double result = floating(operator, sign(left), sign(right));
            return Double.isFinite(result) ? BigDecimal.ZERO : result;
        }
        requireDivisor(operator, b.signum() == 0);
        return NumberValues.decimal(
                type,
                switch (operator) {
                    case '+' -> a.add(b);
                    case '-' -> a.subtract(b);
                    case '*' -> a.multiply(b);
                    case '/' -> quotient(type, a, b);
                    default -> a.remainder(b);
                });
    }

    /** Beside an infinity, only the sign of a finite number counts. */
    private static double sign(Number number) {
        return number instanceof BigDecimal finite ? finite.signum() : number.doubleValue();
    }

    static BigDecimal quotient(SqlType type, BigDecimal dividend, BigDecimal divisor) {
        if (!H2Types.isDecfloat(type)) {
            return dividend.divide(divisor, type.scale(), RoundingMode.HALF_DOWN);
        }
        int scale = dividend.scale() - dividend.precision() + divisor.precision() - divisor.scale() + type.precision();
        return dividend.divide(divisor, scale, RoundingMode.HALF_DOWN).round(new MathContext(type.precision()));
    }

    private static void requireDivisor(char operator, boolean zero) {
        if (zero && (operator == '/' || operator == '%')) {
            throw new EvaluationException("division by zero");
        }
    }

    /** The negation, or the absolute value. */
    private static Operand signed(String name, Operand operand) {
        SqlType type = operand.type();
        boolean always = name.equals("-");
        if (type.kind().isInteger()) {
            return Coercions.call(
                    name, type, List.of(operand), (Routine.OnWord) a -> always || a < 0 ? whole('-', type, 0, a) : a);
        }
        return Coercions.onValues(name, type, List.of(operand), all -> {
            if (all[0] instanceof BigDecimal number) {
                return always ? number.negate() : number.abs();
            }
            double number = ((Number) all[0]).doubleValue();
            return NumberValues.cast(type, always ? -number : Math.abs(number));
        });
    }

    /** Null if it is none of these. */
    @Nullable
    Operand function(String name, List<Operand> arguments) {
        if (!arguments.stream().allMatch(argument -> H2Types.isNumber(argument.type()))) {
            return null;
        }
        Operand first = arguments.get(0);
        RoundingMode mode = name.equals("round") ? RoundingMode.HALF_UP : RoundingMode.DOWN;
        return switch (name + "/" + arguments.size()) {
            case "abs/1" -> signed(name, first);
            case "mod/2" -> remainder(first, arguments.get(1));
            case "sign/1" ->
                Coercions.onValues(name, SqlType.INTEGER, arguments, all -> (int) Math.signum(sign((Number) all[0])));
            case "sqrt/1" -> ofDoubles(name, arguments, all -> Math.sqrt((Double) all[0]));
            case "power/2" -> ofDoubles(name, arguments, all -> Math.pow((Double) all[0], (Double) all[1]) + 0.0);
            case "floor/1" -> rounded(name, first, 0, RoundingMode.FLOOR);
            case "ceil/1", "ceiling/1" -> rounded("ceiling", first, 0, RoundingMode.CEILING);
            case "round/1", "trunc/1" -> rounded(name, first, 0, mode);
            case "round/2", "trunc/2" ->
                arguments.get(1).expr() instanceof Expr.Constant literal
                                && literal.value() instanceof Integer scale
                                && scale >= 0
                                && scale <= H2Types.MAX_PRECISION
                        ? rounded(name, first, scale, mode)
                        : null;
            default -> null;
        };
    }

    private Operand ofDoubles(String name, List<Operand> arguments, Routine.OnValues body) {
        List<Operand> doubles = arguments.stream()
                .map(each -> coercions.cast(each, SqlType.DOUBLE))
                .toList();
        return Coercions.onValues(name, SqlType.DOUBLE, doubles, body);
    }

    private static Operand rounded(String name, Operand operand, int scale, RoundingMode mode) {
        SqlType from = operand.type();
        if (from.kind().isInteger()) {
            return operand;
        }
        if (!NumberTypes.isKnown(from)) {
            throw Coercions.unknown(name + " of a decimal whose precision it cannot tell");
        }
        boolean fixed = from.kind() == TypeKind.NUMERIC && !H2Types.isDecfloat(from);
        if (fixed && scale >= from.scale()) {
            return operand;
        }
        int carry = mode == RoundingMode.DOWN ? 0 : 1;
        SqlType type = fixed ? NumberTypes.sized(from, from.precision() - from.scale() + scale + carry, scale) : from;
        return Coercions.onValues(name + " to " + scale, type, List.of(operand), all -> {
            Number number = (Number) all[0];
            if (!NumberValues.isFinite(number)) {
                if (mode == RoundingMode.HALF_UP
                        || (mode == RoundingMode.DOWN && scale > 0)
                        || H2Types.isDecfloat(type)) {
                    throw NumberValues.outOfRange(SqlType.NUMERIC);
                }
                return number;
            }
            return NumberValues.widened(type, NumberValues.exact(number).setScale(scale, mode));
        });
    }
}
