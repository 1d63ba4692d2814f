package io.rowcast.internal.dialect.common;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TextPattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A LIKE pattern whose escape is the backslash.
 *
 * <p>It is cut at each {@code %}. The first segment must start the text and the last end it; each of the others is
 * taken where it first occurs, which is never worse than a later place. So nothing backtracks.
 */
public final class LikePattern implements TextPattern {

    public static final Routine COMPILE = new Routine("like", List.of(SqlType.TEXT), SqlType.PATTERN, (Routine.OnValues)
            arguments -> new LikePattern((String) arguments[0]));

    /** Rewrites a pattern that has another escape, or none, to use the backslash. */
    public static final Routine ESCAPE =
            new Routine("like_escape", List.of(SqlType.TEXT, SqlType.TEXT), SqlType.TEXT, (Routine.OnValues)
                    arguments -> withBackslash((String) arguments[0], (String) arguments[1]));

    private static final int ANY_TEXT = -2;

    private final String source;
    private final LikeSegment[] segments;
    private final String prefix;
    private final boolean onlyPrefix;
    private final boolean allWithPrefix;

    /** It ends in an escape. It matches nothing, and the segments tell for which texts the database raises. */
    private final boolean dangling;

    public LikePattern(String source) {
        this.source = source;
        int[] written = source.codePoints().toArray();
        int[] parts = new int[written.length + 1];
        int count = 0;
        boolean escaped = false;
        for (int codePoint : written) {
            if (escaped || codePoint != '\\') {
                parts[count++] = escaped
                        ? codePoint
                        : codePoint == '%' ? ANY_TEXT : codePoint == '_' ? LikeSegment.ANY : codePoint;
            }
            escaped = !escaped && codePoint == '\\';
        }
        this.dangling = escaped;
        if (dangling) {
            // The database notices the escape only if it gets there with text to spare, or while it skips wildcards.
            if (!endsInAnyAfterAnyText(parts, count)) {
                parts[count++] = LikeSegment.ANY;
            }
            parts[count++] = ANY_TEXT;
        }
        int literal = 0;
        while (literal < count && parts[literal] >= 0) {
            literal++;
        }
        this.prefix = new String(parts, 0, literal);
        this.onlyPrefix = literal == count;
        this.allWithPrefix = !onlyPrefix && Arrays.stream(parts, literal, count).allMatch(part -> part == ANY_TEXT);
        this.segments = split(parts, count);
    }

    private static boolean endsInAnyAfterAnyText(int[] parts, int count) {
        boolean any = false;
        for (int i = count - 1; i >= 0 && parts[i] < 0; i--) {
            if (any && parts[i] == ANY_TEXT) {
                return true;
            }
            any |= parts[i] == LikeSegment.ANY;
        }
        return false;
    }

    private static LikeSegment[] split(int[] parts, int count) {
        List<LikeSegment> segments = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= count; i++) {
            if (i == count || parts[i] == ANY_TEXT) {
                boolean floating = start > 0 && i < count;
                if (!floating || i > start) {
                    segments.add(new LikeSegment(Arrays.copyOfRange(parts, start, i), floating));
                }
                start = i + 1;
            }
        }
        return segments.toArray(LikeSegment[]::new);
    }

    /** The same pattern with the backslash for its escape. An empty escape is none. */
    public static String withBackslash(String pattern, String escape) {
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw new EvaluationException("the ESCAPE of a LIKE must be one character, or empty");
        }
        int marker = escape.isEmpty() ? -1 : escape.codePointAt(0);
        StringBuilder rewritten = new StringBuilder();
        boolean escaped = false;
        for (int codePoint : pattern.codePoints().toArray()) {
            boolean escapes = !escaped && codePoint == marker;
            if (escapes || (!escaped && codePoint == '\\')) {
                rewritten.append('\\');
            }
            if (!escapes) {
                rewritten.appendCodePoint(codePoint);
            }
            escaped = escapes;
        }
        return rewritten.toString();
    }

    @Override
    public boolean matches(String text) {
        int last = segments.length - 1;
        int position = segments[0].endFrom(text, 0);
        for (int i = 1; i < last && position >= 0; i++) {
            position = segments[i].find(text, position);
        }
        boolean matches = last == 0 ? position == text.length() : position >= 0 && segments[last].ends(text, position);
        if (matches && dangling) {
            throw new EvaluationException("a LIKE pattern must not end with its escape character");
        }
        return matches;
    }

    @Override
    public long cost(String text) {
        return segments.length > 2 ? text.length() : Math.min(text.length(), source.length());
    }

    @Override
    public String prefix() {
        return prefix;
    }

    @Override
    public boolean matchesOnlyPrefix() {
        return onlyPrefix;
    }

    @Override
    public boolean matchesAllWithPrefix() {
        return allWithPrefix;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LikePattern that && source.equals(that.source);
    }

    @Override
    public int hashCode() {
        return source.hashCode();
    }

    @Override
    public String toString() {
        return source;
    }
}
