package io.rowcast.internal.dialect.h2.typing;

import io.rowcast.internal.dialect.common.LikePattern;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.TextPattern;
import org.jspecify.annotations.Nullable;

/**
 * A LIKE pattern as H2 matches it: {@code _} is one UTF-16 unit. Each surrogate is given a code point of its own, in the
 * pattern and in the text.
 */
record UnitPattern(LikePattern units, String prefix) implements TextPattern {

    /** Null if it ends in its escape, for which H2's answer is NULL. */
    static @Nullable TextPattern compile(String pattern, String escape, boolean ignoreCase) {
        if (escape.length() > 1) {
            throw new EvaluationException("the ESCAPE of a LIKE must be one character, or empty");
        }
        String escaped = LikePattern.withBackslash(pattern, escape);
        int backslashes = 0;
        while (backslashes < escaped.length() && escaped.charAt(escaped.length() - 1 - backslashes) == '\\') {
            backslashes++;
        }
        if (backslashes % 2 == 1) {
            return null;
        }
        String source = ignoreCase ? folded(escaped) : escaped;
        LikePattern plain = new LikePattern(source);
        return source.contains("_") ? new UnitPattern(new LikePattern(apart(source)), plain.prefix()) : plain;
    }

    /** A text for ILIKE, which compares unit by unit. */
    static String folded(String text) {
        char[] units = text.toCharArray();
        for (int i = 0; i < units.length; i++) {
            units[i] = Character.toLowerCase(Character.toUpperCase(units[i]));
        }
        return new String(units);
    }

    private static String apart(String text) {
        int first = 0;
        while (first < text.length() && !Character.isSurrogate(text.charAt(first))) {
            first++;
        }
        if (first == text.length()) {
            return text;
        }
        StringBuilder points = new StringBuilder();
        text.chars()
                .map(unit -> Character.isSurrogate((char) unit) ? Character.MIN_SUPPLEMENTARY_CODE_POINT + unit : unit)
                .forEach(points::appendCodePoint);
        return points.toString();
    }

    @Override
    public boolean matches(String text) {
        return units.matches(apart(text));
    }

    @Override
    public long cost(String text) {
        return text.length() + units.cost(text);
    }

    @Override
    public boolean matchesOnlyPrefix() {
        return units.matchesOnlyPrefix();
    }

    @Override
    public boolean matchesAllWithPrefix() {
        return units.matchesAllWithPrefix();
    }
}
