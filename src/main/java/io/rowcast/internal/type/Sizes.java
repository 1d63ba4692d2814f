package io.rowcast.internal.type;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** What a value costs to hold or to go through, in units of about one character. Values of a fixed size cost nothing. */
public final class Sizes {

    /** Arithmetic and printing take time that grows with the square of a number's digits, divided by this. */
    private static final int DIGITS_PER_PASS = 1000;

    private Sizes() {}

    public static long of(@Nullable Object value) {
        return of(value, Long.MAX_VALUE);
    }

    /** As {@link #of}, but a number counts only what it surely took to write: {@code 1e999} is short. */
    public static long asWritten(@Nullable Object value) {
        return of(value, Long.SIZE);
    }

    public static long ofDigits(long digits) {
        return digits + digits * digits / DIGITS_PER_PASS;
    }

    private static long of(@Nullable Object value, long mostForNumber) {
        if (value instanceof String text) {
            return text.length();
        }
        if (value instanceof BigDecimal number) {
            return Math.min(mostForNumber, ofDigits(Math.max(number.precision(), number.scale())));
        }
        if (value instanceof SqlArray array) {
            long size = array.size();
            for (int i = 0; i < array.size(); i++) {
                size += of(array.get(i), mostForNumber);
            }
            return size;
        }
        return value instanceof byte[] bytes ? bytes.length : 0;
    }
}
