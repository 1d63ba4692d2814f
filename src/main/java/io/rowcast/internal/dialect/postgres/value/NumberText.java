package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads integers, numerics and floats. */
final class NumberText {

    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)(?:e[+-]?\\d++)?");
    private static final Pattern GROUPED_OR_RADIX =
            Pattern.compile("[+-]?(0[xob][\\da-f_]++|[\\d.e+-]++_[\\d._e+-]++)");
    private static final Pattern SPACED_EXPONENT = Pattern.compile("[+-]?[\\d.]++e\\s++[+-]?\\d++");
    private static final Pattern PLATFORM_FLOAT = Pattern.compile("[+-]?(0x.+|nan.*)");
    private static final int FIRST_VERSION_WITH_RADIX = 16;
    private static final int MAX_LENGTH = 2 * Numerics.MAX_WHOLE_DIGITS;
    private static final int DIGITS_AT_ONCE = 1000;
    private static final String REMEDY = "write it in plain decimal digits";

    private NumberText() {}

    static Object parseInteger(SqlType type, String text, int version) {
        String number = Input.fold(text);
        if (!INTEGER.matcher(number).matches()) {
            throw refusal(type, number, version);
        }
        try {
            return Words.toValue(type, Numerics.checked(type, Long.parseLong(number)));
        } catch (NumberFormatException tooLong) {
            throw Numerics.outOfRange(type);
        }
    }

    static Object parseNumeric(String text, int version) {
        String number = Input.fold(text);
        if (DECIMAL.matcher(number).matches()) {
            return decimal(number);
        }
        Double special = special(number);
        if (special != null) {
            return special;
        }
        throw SPACED_EXPONENT.matcher(number).matches()
                ? Input.notReproduced(SqlType.NUMERIC, REMEDY)
                : refusal(SqlType.NUMERIC, number, version);
    }

    /** Reads what is known to be a well-formed decimal number. */
    static BigDecimal decimal(String number) {
        if (number.length() > MAX_LENGTH) {
            throw Numerics.outOfRange(SqlType.NUMERIC);
        }
        try {
            return Numerics.checked(
                    number.length() <= DIGITS_AT_ONCE ? new BigDecimal(number) : longDecimal(number), number.length());
        } catch (NumberFormatException | ArithmeticException exponentTooLong) {
            throw Numerics.outOfRange(SqlType.NUMERIC);
        }
    }

    private static BigDecimal longDecimal(String number) {
        String[] parts = number.split("[eE]", -1);
        int point = parts[0].indexOf('.');
        int scale = Math.subtractExact(
                point < 0 ? 0 : parts[0].length() - point - 1, parts.length > 1 ? Integer.parseInt(parts[1]) : 0);
        BigInteger digits = inHalves(parts[0].replaceAll("[-+.]", ""));
        return new BigDecimal(number.startsWith("-") ? digits.negate() : digits, scale);
    }

    /** The JDK takes time in the square of the length. */
    private static BigInteger inHalves(String digits) {
        if (digits.length() <= DIGITS_AT_ONCE) {
            return new BigInteger(digits);
        }
        int split = digits.length() / 2;
        return inHalves(digits.substring(0, split))
                .multiply(BigInteger.TEN.pow(digits.length() - split))
                .add(inHalves(digits.substring(split)));
    }

    static Object parseFloat(SqlType type, String text) {
        String number = Input.fold(text);
        Matcher decimal = DECIMAL.matcher(number);
        Double value;
        if (decimal.matches()) {
            value = type.kind() == TypeKind.REAL ? Float.parseFloat(number) : Double.parseDouble(number);
            if (value.isInfinite() || (value == 0 && decimal.group(1).chars().anyMatch(c -> c > '0'))) {
                throw Numerics.outOfRange(type);
            }
        } else {
            value = special(number);
        }
        if (value == null) {
            throw PLATFORM_FLOAT.matcher(number).matches() ? Input.notReproduced(type, REMEDY) : Input.invalid(type);
        }
        return Words.toValue(type, Double.doubleToLongBits(value));
    }

    private static @Nullable Double special(String word) {
        return switch (word) {
            case "nan" -> Double.valueOf(Double.NaN);
            case "inf", "+inf", "infinity", "+infinity" -> Double.valueOf(Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> Double.valueOf(Double.NEGATIVE_INFINITY);
            default -> null;
        };
    }

    private static RuntimeException refusal(SqlType type, String number, int version) {
        return version >= FIRST_VERSION_WITH_RADIX
                        && GROUPED_OR_RADIX.matcher(number).matches()
                ? Input.notReproduced(type, REMEDY)
                : Input.invalid(type);
    }
}
