package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.mysql.value.Doubles;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Types the arithmetic operators. Integers have 64 bits, and are unsigned if an operand is. A zero divisor gives NULL. */
final class Arithmetic {

    private final Decimals decimals;
    private final boolean signedSubtraction;
    private final boolean roundsQuotients;

    Arithmetic(Server server) {
        this.decimals = new Decimals(server.divisionDigits());
        this.signedSubtraction = server.has("NO_UNSIGNED_SUBTRACTION");
        this.roundsQuotients = server.roundsQuotients();
    }

    static void requireComputable(Operand operand) {
        Conversions.requireModelled(operand);
        if (MySqlTypes.isBits(operand.type())) {
            throw Conversions.refusal("computes with type bit");
        }
    }

    Operand negate(Operand operand) {
        requireComputable(operand);
        if (Conversions.isWhole(operand)) {
            return Conversions.map(
                    "-",
                    MySqlTypes.BIGINT,
                    Conversions.toDecimal(operand),
                    value -> signed(((BigDecimal) value).negate()));
        }
        if (operand.kind() == TypeKind.NUMERIC) {
            return Conversions.map("-", plain(operand.type()), operand, value -> ((BigDecimal) value).negate());
        }
        return Conversions.map("-", MySqlTypes.DOUBLE, Conversions.toDouble(operand), value -> 0 - (Double) value);
    }

    /** @param operator one of {@code + - * / % div} */
    Operand apply(String operator, Operand left, Operand right) {
        requireComputable(left);
        requireComputable(right);
        if (!Conversions.isExact(left) || !Conversions.isExact(right)) {
            return ofDoubles(operator, toDouble(left), toDouble(right));
        }
        boolean whole = operator.equals("div")
                || (Conversions.isWhole(left) && Conversions.isWhole(right) && !operator.equals("/"));
        boolean anyUnsigned = MySqlTypes.isUnsigned(left.type()) || MySqlTypes.isUnsigned(right.type());
        if (whole && !anyUnsigned && Conversions.fitsWord(left) && Conversions.fitsWord(right)) {
            return ofWords(operator, left, right);
        }
        Operand one = Conversions.toDecimal(left);
        Operand other = Conversions.toDecimal(right);
        if (!whole) {
            Operand result = ofDecimals(
                    operator, one, other, decimalType(operator, one.type(), other.type()), Decimals::checked);
            return operator.equals("/") && roundsQuotients ? Decimals.rounded("rounded", result) : result;
        }
        boolean unsigned = operator.equals("%")
                ? MySqlTypes.isUnsigned(left.type())
                : anyUnsigned && !(operator.equals("-") && signedSubtraction);
        return unsigned
                ? ofDecimals(operator, one, other, MySqlTypes.UNSIGNED, Arithmetic::unsigned)
                : ofDecimals(operator, one, other, MySqlTypes.BIGINT, Arithmetic::signed);
    }

    /** A double would show the hidden digits of a quotient, of which an average has more or fewer by the server's plan. */
    static Operand toDouble(Operand operand) {
        if (Decimals.isQuotient(operand.type())) {
            throw Conversions.refusal("makes a double of an average or a quotient of exact numbers");
        }
        return Conversions.toDouble(operand);
    }

    /** The type of a decimal that is computed from one of this type. */
    static SqlType plain(SqlType decimal) {
        return Decimals.type(decimal.scale(), Decimals.digits(decimal));
    }

    static Long signed(BigDecimal whole) {
        if (whole.toBigInteger().bitLength() >= Long.SIZE) {
            throw outOfRange("BIGINT");
        }
        return whole.longValue();
    }

    private static BigDecimal unsigned(BigDecimal whole) {
        if (whole.signum() < 0 || whole.toBigInteger().bitLength() > Long.SIZE) {
            throw outOfRange("BIGINT UNSIGNED");
        }
        return whole;
    }

    private SqlType decimalType(String operator, SqlType left, SqlType right) {
        return switch (operator) {
            case "/" -> decimals.quotientType(left, right);
            case "*" -> Decimals.type(left.scale() + right.scale(), Decimals.digits(left) + Decimals.digits(right));
            default ->
                Decimals.type(
                        Math.max(left.scale(), right.scale()), Math.max(Decimals.digits(left), Decimals.digits(right)));
        };
    }

    private Operand ofDecimals(
            String operator, Operand left, Operand right, SqlType type, Function<BigDecimal, Object> result) {
        Routine.OnValues body = both -> {
            BigDecimal a = (BigDecimal) both[0];
            BigDecimal b = (BigDecimal) both[1];
            BigDecimal value = switch (operator) {
                case "+" -> a.add(b);
                case "-" -> a.subtract(b);
                case "*" -> a.multiply(b);
                case "/" -> decimals.divide(a, b);
                case "%" ->
                    b.signum() == 0
                            ? null
                            : a.remainder(b).setScale(Math.max(a.scale(), b.scale()), RoundingMode.UNNECESSARY);
                default -> b.signum() == 0 ? null : a.divide(b, 0, RoundingMode.DOWN);
            };
            return value == null ? null : result.apply(value);
        };
        return Conversions.call(operator, type, body, left, right);
    }

    private static Operand ofWords(String operator, Operand left, Operand right) {
        if (operator.equals("%") || operator.equals("div")) {
            boolean remainder = operator.equals("%");
            Routine.OnValues body = both -> divide((Long) both[0], (Long) both[1], remainder);
            return Conversions.call(
                    operator, MySqlTypes.BIGINT, body, Conversions.toBigint(left), Conversions.toBigint(right));
        }
        LongBinaryOperator exact = switch (operator) {
            case "+" -> Math::addExact;
            case "-" -> Math::subtractExact;
            default -> Math::multiplyExact;
        };
        Routine.OnWords body = (a, b) -> {
            try {
                return exact.applyAsLong(a, b);
            } catch (ArithmeticException overflow) {
                throw outOfRange("BIGINT");
            }
        };
        return Conversions.call(operator, MySqlTypes.BIGINT, body, left, right);
    }

    private static @Nullable Long divide(long dividend, long divisor, boolean remainder) {
        if (divisor == 0) {
            return null;
        }
        if (!remainder && dividend == Long.MIN_VALUE && divisor == -1) {
            throw outOfRange("BIGINT");
        }
        return remainder ? dividend % divisor : dividend / divisor;
    }

    private static Operand ofDoubles(String operator, Operand left, Operand right) {
        DoubleBinaryOperator operation = switch (operator) {
            case "+" -> Double::sum;
            case "-" -> (a, b) -> a - b;
            case "*" -> (a, b) -> a * b;
            case "/" -> (a, b) -> a / b;
            case "%" -> (a, b) -> a % b;
            default -> throw Conversions.refusal("uses DIV on floats or text");
        };
        boolean divides = operator.equals("/") || operator.equals("%");
        Routine.OnValues body = both -> {
            double divisor = (Double) both[1];
            return divides && divisor == 0
                    ? null
                    : (Object) Doubles.finite(operation.applyAsDouble((Double) both[0], divisor));
        };
        return Conversions.call(operator, MySqlTypes.DOUBLE, body, left, right);
    }

    private static EvaluationException outOfRange(String type) {
        return new EvaluationException(type + " value is out of range");
    }
}
