package io.rowcast.internal.position;

import java.util.HexFormat;
import java.util.Locale;

/** A position in a log, as text such as {@code 0/1A2B3C8} and as an unsigned number. */
public final class Positions {

    private Positions() {}

    public static String text(long position) {
        return (Long.toHexString(position >>> 32) + "/" + Integer.toHexString((int) position)).toUpperCase(Locale.ROOT);
    }

    /** Throws {@link IllegalArgumentException}, whose message has the text, unless that is a position. */
    public static long parse(String text) {
        int slash = text.indexOf('/');
        return half(text, 0, slash) << 32 | half(text, slash + 1, text.length());
    }

    private static long half(String text, int from, int to) {
        boolean valid = to > from && to - from <= 8;
        for (int i = from; valid && i < to; i++) {
            valid = HexFormat.isHexDigit(text.charAt(i));
        }
        if (!valid) {
            throw new IllegalArgumentException("A position is written as 0/1A2B3C8, but this is " + text);
        }
        return HexFormat.fromHexDigitsToLong(text, from, to);
    }
}
