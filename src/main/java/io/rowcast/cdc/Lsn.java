package io.rowcast.cdc;

import java.util.Locale;
import java.util.regex.Pattern;

/** A position in PostgreSQL's log, as text and as an unsigned number. */
final class Lsn {

    private static final Pattern TEXT = Pattern.compile("\\p{XDigit}{1,8}/\\p{XDigit}{1,8}");

    private Lsn() {}

    static String text(long position) {
        return (Long.toHexString(position >>> 32) + "/" + Integer.toHexString((int) position)).toUpperCase(Locale.ROOT);
    }

    static long parse(String text) {
        if (!TEXT.matcher(text).matches()) {
            throw StreamParser.malformed("a position is not written like 0/1A2B3C8");
        }
        int slash = text.indexOf('/');
        return Long.parseLong(text, 0, slash, 16) << 32 | Long.parseLong(text, slash + 1, text.length(), 16);
    }
}
