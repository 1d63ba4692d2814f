package io.rowcast.internal.dialect.sqlite.function;

import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.common.LikePattern;
import io.rowcast.internal.dialect.sqlite.value.Texts;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.TextPattern;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** LIKE and GLOB. */
public final class Patterns {

    private static final int MAX_BYTES = 50_000;

    /** No subject has a NUL, so this matches none. */
    private static final String NOTHING = "\0";

    private Patterns() {}

    /** What a pattern of {@link #like} is tested against. */
    public static String subject(String text) {
        return Ascii.lower(Texts.beforeNul(text));
    }

    /** The escape is null without the clause. */
    public static TextPattern like(String pattern, @Nullable String escape) {
        int[] written = codePoints(pattern);
        int[] markers = escape == null
                ? new int[] {-1}
                : Texts.beforeNul(escape).codePoints().toArray();
        if (markers.length != 1) {
            throw new EvaluationException("ESCAPE expression must be a single character");
        }
        StringBuilder rewritten = new StringBuilder();
        boolean escaped = false;
        for (int codePoint : written) {
            boolean escapes = !escaped && codePoint == markers[0];
            if (!escapes) {
                rewritten.append(escaped || codePoint == '\\' ? "\\" : "").appendCodePoint(codePoint);
            }
            escaped = escapes;
        }
        return new LikePattern(escaped ? NOTHING : Ascii.lower(rewritten.toString()));
    }

    /** Only the last {@code *} is ever tried again, so the work is at most the product of the lengths. */
    static boolean glob(String pattern, String subject) {
        int[] parts = codePoints(pattern);
        int[] text = Texts.beforeNul(subject).codePoints().toArray();
        int part = 0;
        int afterStar = -1;
        int resume = 0;
        int position = 0;
        while (position < text.length) {
            if (part < parts.length && parts[part] == '*') {
                afterStar = ++part;
                resume = position;
                continue;
            }
            part = part < parts.length ? afterMatch(parts, part, text[position]) : -1;
            if (part >= 0) {
                position++;
            } else if (afterStar < 0) {
                return false;
            } else {
                part = afterStar;
                position = ++resume;
            }
        }
        return Arrays.stream(parts, part, parts.length).allMatch(rest -> rest == '*');
    }

    /** The end of the part that starts there, if it takes the character; else -1. */
    private static int afterMatch(int[] parts, int start, int actual) {
        if (parts[start] != '[') {
            return parts[start] == '?' || parts[start] == actual ? start + 1 : -1;
        }
        int i = start + 1;
        boolean inverted = i < parts.length && parts[i] == '^';
        i += inverted ? 1 : 0;
        boolean seen = false;
        if (i < parts.length && parts[i] == ']') {
            seen = actual == ']';
            i++;
        }
        for (int low = -1; i < parts.length && parts[i] != ']'; i++) {
            if (parts[i] == '-' && low >= 0 && i + 1 < parts.length && parts[i + 1] != ']') {
                i++;
                seen |= actual >= low && actual <= parts[i];
                low = -1;
            } else {
                seen |= actual == parts[i];
                low = parts[i];
            }
        }
        return i < parts.length && seen != inverted ? i + 1 : -1;
    }

    private static int[] codePoints(String pattern) {
        if (pattern.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw new EvaluationException("LIKE or GLOB pattern too complex");
        }
        return Texts.beforeNul(pattern).codePoints().toArray();
    }
}
