package io.rowcast.internal.dialect.sqlite.value;

import io.rowcast.internal.type.Sizes;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Any value as a number. Of a text or a blob, what looks like one at its start counts, and nothing is 0. */
public final class Numbers {

    private static final String SPACE = "[ \\t-\\r]*+";
    private static final Pattern NUMBER = Pattern.compile(
            SPACE + "([+-]?+)(?=\\.?[0-9])([0-9]*+)(?:\\.([0-9]*+))?+(?:[eE]([+-]?+[0-9]++))?+" + SPACE);
    private static final int SIGN = 1;
    private static final int WHOLE = 2;
    private static final int FRACTION = 3;
    private static final int EXPONENT = 4;

    /** SQLite reads digits while they fit 64 bits, and drops the rest. */
    private static final long FULL = Long.divideUnsigned(-10L, 10);

    private static final int MAX_EXPONENT = 10_000;
    private static final double SURELY_EXACT = 0x1p51;

    private Numbers() {}

    /** As arithmetic sees it. */
    public static Number of(Object value) {
        if (value instanceof Number number) {
            return number;
        }
        Matcher parts = partsOf(value);
        if (!parts.lookingAt()) {
            return 0L;
        }
        // An integer with more after it is one, unless that starts with a NUL.
        boolean cut = parts.end() == parts.regionEnd() && parts.end() < Sizes.of(value);
        return cut ? (Number) real(parts) : number(parts);
    }

    /** The number that a text is from its start to its end; else the value itself. */
    public static Object ifWellFormed(Object value) {
        if (!(value instanceof String)) {
            return value;
        }
        Matcher parts = partsOf(value);
        if (!parts.matches()) {
            return value;
        }
        Number number = number(parts);
        boolean cut = parts.end() < Sizes.of(value);
        return cut && !isSmall(number.doubleValue()) ? (Number) real(parts) : number;
    }

    public static double real(Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        Matcher parts = partsOf(value);
        return parts.lookingAt() ? real(parts) : 0;
    }

    /** A text's fraction and exponent do not count. What is out of range gives the nearest integer that there is. */
    public static long integer(Object value) {
        if (value instanceof Number number) {
            return number.longValue();
        }
        Matcher parts = partsOf(value);
        if (!parts.lookingAt()) {
            return 0;
        }
        Long whole = whole(parts);
        return whole != null ? whole : parts.group(SIGN).equals("-") ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    static Number narrowest(Object value) {
        if (value instanceof Number number) {
            return number;
        }
        Matcher parts = partsOf(value);
        Number number = parts.lookingAt() ? number(parts) : Long.valueOf(0);
        return isSmall(number.doubleValue()) ? Long.valueOf(number.longValue()) : number;
    }

    /** Whether it is an integer that no conversion can have rounded. */
    private static boolean isSmall(double real) {
        return isInteger(real) && real >= -SURELY_EXACT && real < SURELY_EXACT;
    }

    /** Whether a column takes it for an integer, which it never does with the least one. */
    static boolean isInteger(double real) {
        return real == Math.rint(real) && Math.abs(real) < 0x1p63;
    }

    /** Exactly, even where a double could not hold the integer. */
    static int compare(Number left, Number right) {
        if (left instanceof Long first && right instanceof Long second) {
            return Long.compare(first, second);
        }
        double first = left.doubleValue();
        double second = right.doubleValue();
        if (first != second) {
            return first < second ? -1 : 1;
        }
        return first == 0x1p63
                ? Boolean.compare(left instanceof Double, right instanceof Double)
                : Long.compare(left.longValue(), right.longValue());
    }

    private static Matcher partsOf(Object value) {
        return NUMBER.matcher(Texts.beforeNul(
                value instanceof byte[] bytes ? new String(bytes, StandardCharsets.ISO_8859_1) : (String) value));
    }

    private static Number number(Matcher parts) {
        Long whole = parts.group(FRACTION) == null && parts.group(EXPONENT) == null ? whole(parts) : null;
        return whole != null ? whole : (Number) real(parts);
    }

    private static @Nullable Long whole(Matcher parts) {
        try {
            return Long.valueOf(parts.group(SIGN) + "0" + parts.group(WHOLE));
        } catch (NumberFormatException outOfRange) {
            return null;
        }
    }

    private static double real(Matcher parts) {
        String whole = parts.group(WHOLE);
        String all = whole + Objects.requireNonNullElse(parts.group(FRACTION), "");
        long digits = 0;
        int read = 0;
        while (read < all.length() && Long.compareUnsigned(digits, FULL) < 0) {
            digits = digits * 10 + all.charAt(read++) - '0';
        }
        String written = parts.group(EXPONENT);
        long exponent = written == null ? 0 : Math.max(-MAX_EXPONENT, Math.min(MAX_EXPONENT, integer(written)));
        return Double.parseDouble(
                parts.group(SIGN) + Long.toUnsignedString(digits) + "e" + (exponent + whole.length() - read));
    }
}
