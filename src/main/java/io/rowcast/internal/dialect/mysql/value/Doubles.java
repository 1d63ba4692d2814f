package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.internal.error.EvaluationException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Floats as MySQL reads and prints them. It has no NaN and no infinities. */
public final class Doubles {

    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

    /** Beyond these powers of ten it is printed with an exponent. */
    private static final int PLAIN_EXPONENT = 15;

    private Doubles() {}

    public static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    public static double parse(String text) {
        if (!isNumber(text)) {
            throw new EvaluationException("it is not a number");
        }
        return finite(Double.parseDouble(text));
    }

    /** The number that a text starts with, or 0. */
    public static double leading(String text) {
        int start = 0;
        while (start < text.length() && " \t\n\013\f\r".indexOf(text.charAt(start)) >= 0) {
            start++;
        }
        Matcher number = NUMBER.matcher(text).region(start, text.length());
        double value = number.lookingAt() ? Double.parseDouble(number.group()) : 0;
        return finite(Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, value)));
    }

    /** Zero loses its sign, which the servers show in some places only. */
    public static double finite(double value) {
        if (!Double.isFinite(value)) {
            throw new EvaluationException("DOUBLE value is out of range");
        }
        return value + 0.0;
    }

    /** In the fewest digits that read back as the same double. */
    static String format(double value) {
        if (value == 0) {
            return "0";
        }
        BigDecimal exact = new BigDecimal(value);
        BigDecimal shortest = exact.round(new MathContext(15, RoundingMode.HALF_EVEN));
        for (int digits = 16; Double.parseDouble(shortest.toString()) != value; digits++) {
            shortest = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
        }
        shortest = shortest.stripTrailingZeros();
        int exponent = shortest.precision() - shortest.scale() - 1;
        boolean plain = exponent >= -PLAIN_EXPONENT && (exponent < PLAIN_EXPONENT || shortest.scale() > 0);
        return plain
                ? shortest.toPlainString()
                : shortest.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent;
    }
}
