package io.rowcast.internal.dialect.postgres.function;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** {@code lower}, {@code upper} and {@code initcap}, under each kind of collation. */
public final class LetterCase {

    private static final int CAPITAL_SIGMA = 0x3A3;

    /** Punctuation that Unicode passes over when it looks for the end of a word. */
    private static final String WITHIN_WORDS =
            "'.:\u00B7\u0387\u055F\u05F4\u2018\u2019\u2024\u2027\uFE13\uFE52\uFE55\uFF07\uFF0E\uFF1A";

    private LetterCase() {}

    /** The function of that name; empty if the engine cannot reproduce it under these rules. */
    public static Optional<Routine> function(String name, Collation.CaseRules rules) {
        boolean full = rules == Collation.CaseRules.FULL_UNICODE;
        if (rules == Collation.CaseRules.UNKNOWN || (full && name.equals("initcap"))) {
            return Optional.empty();
        }
        int highest = rules == Collation.CaseRules.ASCII ? 0x7F : Character.MAX_CODE_POINT;
        boolean lower = name.equals("lower");
        UnaryOperator<String> change;
        if (name.equals("initcap")) {
            change = text -> capitalize(text, highest);
        } else {
            change = full ? text -> changeFully(text, lower) : text -> changeEach(text, lower, highest);
        }
        Routine.OnValues body = arguments -> change.apply((String) arguments[0]);
        return Optional.of(new Routine(name + " " + rules, List.of(SqlType.TEXT), SqlType.TEXT, body));
    }

    /** Returns the text itself when nothing changes, since ILIKE passes every candidate through here. */
    private static String changeEach(String text, boolean lower, int highest) {
        StringBuilder changed = null;
        int position = 0;
        while (position < text.length()) {
            int codePoint = text.codePointAt(position);
            int mapped = change(codePoint, lower, highest);
            if (changed == null && mapped != codePoint) {
                changed = new StringBuilder(text.length()).append(text, 0, position);
            }
            if (changed != null) {
                changed.appendCodePoint(mapped);
            }
            position += Character.charCount(codePoint);
        }
        return changed == null ? text : changed.toString();
    }

    private static String capitalize(String text, int highest) {
        StringBuilder changed = new StringBuilder(text.length());
        boolean inWord = false;
        for (int codePoint : text.codePoints().toArray()) {
            changed.appendCodePoint(change(codePoint, inWord, highest));
            inWord = codePoint <= highest && (Character.isAlphabetic(codePoint) || Character.isDigit(codePoint));
        }
        return changed.toString();
    }

    private static int change(int codePoint, boolean lower, int highest) {
        if (codePoint > highest) {
            return codePoint;
        }
        requireKnown(codePoint);
        return lower ? Character.toLowerCase(codePoint) : Character.toUpperCase(codePoint);
    }

    /** One code point at a time, because the JDK has its own rule for the final sigma, and is quadratic in places. */
    private static String changeFully(String text, boolean lower) {
        int[] codePoints = text.codePoints().toArray();
        StringBuilder changed = new StringBuilder(text.length());
        for (int i = 0; i < codePoints.length; i++) {
            requireKnown(codePoints[i]);
            String letter = Character.toString(codePoints[i]);
            if (lower
                    && codePoints[i] == CAPITAL_SIGMA
                    && casedBeside(codePoints, i, -1)
                    && !casedBeside(codePoints, i, 1)) {
                changed.append('\u03C2');
            } else {
                changed.append(lower ? letter.toLowerCase(Locale.ROOT) : letter.toUpperCase(Locale.ROOT));
            }
        }
        return changed.toString();
    }

    private static boolean casedBeside(int[] codePoints, int position, int step) {
        for (int i = position + step; i >= 0 && i < codePoints.length; i += step) {
            int codePoint = codePoints[i];
            if (!isIgnoredInWords(codePoint)) {
                return Character.isLowerCase(codePoint)
                        || Character.isUpperCase(codePoint)
                        || Character.isTitleCase(codePoint);
            }
        }
        return false;
    }

    private static boolean isIgnoredInWords(int codePoint) {
        return switch (Character.getType(codePoint)) {
            case Character.NON_SPACING_MARK,
                    Character.ENCLOSING_MARK,
                    Character.FORMAT,
                    Character.MODIFIER_LETTER,
                    Character.MODIFIER_SYMBOL -> true;
            default -> WITHIN_WORDS.indexOf(codePoint) >= 0;
        };
    }

    /** Unicode 14 to 17 put letters with a case in these ranges. A database may know them where this JDK does not. */
    private static void requireKnown(int codePoint) {
        boolean recent = codePoint >= 0x1C89
                && (codePoint <= 0x1C8A
                        || codePoint == 0x2C2F
                        || codePoint == 0x2C5F
                        || (codePoint >= 0xA7C0 && codePoint <= 0xA7DC)
                        || (codePoint >= 0x10570 && codePoint <= 0x105BC)
                        || (codePoint >= 0x10D50 && codePoint <= 0x10D85)
                        || (codePoint >= 0x16EA0 && codePoint <= 0x16ED3));
        if (recent && !Character.isDefined(codePoint)) {
            throw new EvaluationException("the text has a letter whose case this version of Java does not know");
        }
    }
}
