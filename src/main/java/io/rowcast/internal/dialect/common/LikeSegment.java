package io.rowcast.internal.dialect.common;

import io.rowcast.internal.error.EvaluationException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a LIKE pattern has between two {@code %}: code points, of which some may be {@link #ANY}. */
final class LikeSegment {

    /** Stands for {@code _}. */
    static final int ANY = -1;

    /** Bounds the search's tables and its work for each character. */
    private static final int MAX_SEARCHED_WITH_ANY = 1024;

    private final int[] codePoints;
    private final @Nullable TextSearch literal;
    private final int literalLength;

    /** The distinct code points, sorted, so that {@link #ANY} is first. */
    private final int[] alphabet;

    /** For each entry of the alphabet, one bit for each position that accepts it. */
    private final long[][] accepted;

    /** A floating segment is searched for; the others are only tested in one place. */
    LikeSegment(int[] codePoints, boolean floating) {
        this.codePoints = codePoints;
        boolean hasAny = Arrays.stream(codePoints).anyMatch(codePoint -> codePoint == ANY);
        String text = hasAny ? "" : new String(codePoints, 0, codePoints.length);
        this.literal = floating && !hasAny ? new TextSearch(text) : null;
        this.literalLength = text.length();
        if (floating && hasAny && codePoints.length > MAX_SEARCHED_WITH_ANY) {
            throw new EvaluationException(
                    "between two percent signs, a LIKE pattern with _ exceeds the limit of 1,024 characters");
        }
        this.alphabet = floating && hasAny
                ? Arrays.stream(codePoints).distinct().sorted().toArray()
                : new int[0];
        this.accepted = new long[alphabet.length][(codePoints.length + Long.SIZE - 1) / Long.SIZE];
        for (int letter = 0; letter < alphabet.length; letter++) {
            for (int i = 0; i < codePoints.length; i++) {
                if (codePoints[i] == ANY || codePoints[i] == alphabet[letter]) {
                    accepted[letter][i / Long.SIZE] |= 1L << i;
                }
            }
        }
    }

    /** Where it ends if it matches at {@code start}; else -1. */
    int endFrom(String text, int start) {
        int position = start;
        for (int expected : codePoints) {
            if (position >= text.length()) {
                return -1;
            }
            int actual = text.codePointAt(position);
            if (expected != actual && expected != ANY) {
                return -1;
            }
            position += Character.charCount(actual);
        }
        return position;
    }

    /** Whether the text ends with it, and it starts at or after {@code from}. */
    boolean ends(String text, int from) {
        int start = text.length();
        for (int i = 0; i < codePoints.length; i++) {
            if (start <= from) {
                return false;
            }
            start -= Character.charCount(text.codePointBefore(start));
        }
        return endFrom(text, start) >= 0;
    }

    /** Where its first match at or after {@code from} ends; else -1. */
    int find(String text, int from) {
        if (literal != null) {
            int start = literal.indexIn(text, from);
            return start < 0 ? -1 : start + literalLength;
        }
        // Shift-and: bit i says that the last i + 1 characters match the first i + 1 positions.
        int last = codePoints.length - 1;
        long[] higher = last < Long.SIZE ? null : new long[accepted[0].length];
        long lowest = 0;
        int position = from;
        while (position < text.length()) {
            int actual = text.codePointAt(position);
            position += Character.charCount(actual);
            long[] accepts = accepted[Math.max(0, Arrays.binarySearch(alphabet, actual))];
            long carry = lowest >>> (Long.SIZE - 1);
            lowest = (lowest << 1 | 1) & accepts[0];
            long highest = lowest;
            for (int word = 1; higher != null && word < higher.length; word++) {
                highest = (higher[word] << 1 | carry) & accepts[word];
                carry = higher[word] >>> (Long.SIZE - 1);
                higher[word] = highest;
            }
            if ((highest & 1L << last) != 0) {
                return position;
            }
        }
        return -1;
    }
}
