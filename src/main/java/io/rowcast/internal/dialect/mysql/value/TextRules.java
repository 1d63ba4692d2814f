package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.internal.type.CodePointOrdering;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.Ordering;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * A collation that is reproduced.
 *
 * @param tables the resource that has its letter case and, unless it is binary, its weights
 * @param binary whether it goes by code point
 * @param padded whether the shorter of two texts is filled up with spaces
 */
public record TextRules(String tables, boolean binary, boolean padded) implements Ordering {

    private static final String UNICODE_9 = "utf8mb4_0900_ai_ci";
    private static final String UNICODE_14 = "utf8mb4_uca1400_ai_ci";
    private static final String GENERAL = "utf8mb4_general_ci";
    private static final int RANKED_WEIGHTS = Long.SIZE / Character.SIZE;

    /** Empty if it is not reproduced. The smaller character sets have a part of the same tables. */
    public static Optional<TextRules> of(Collation collation) {
        return Optional.ofNullable(
                switch (collation.name()) {
                    case UNICODE_9 -> new TextRules(UNICODE_9, false, false);
                    case "utf8mb4_0900_bin" -> new TextRules(UNICODE_9, true, false);
                    case GENERAL, "utf8mb3_general_ci", "ascii_general_ci" -> new TextRules(GENERAL, false, true);
                    case "utf8mb4_general_nopad_ci" -> new TextRules(GENERAL, false, false);
                    case "utf8mb4_bin", "utf8mb3_bin", "ascii_bin" -> new TextRules(GENERAL, true, true);
                    case "utf8mb4_nopad_bin" -> new TextRules(GENERAL, true, false);
                    case "utf8mb4_unicode_ci", "utf8mb3_unicode_ci" -> new TextRules("utf8mb4_unicode_ci", false, true);
                    case UNICODE_14, "utf8mb3_uca1400_ai_ci" -> new TextRules(UNICODE_14, false, true);
                    case "utf8mb4_uca1400_nopad_ai_ci" -> new TextRules(UNICODE_14, false, false);
                    case "latin1_swedish_ci" -> new TextRules("latin1_swedish_ci", false, true);
                    default -> null;
                });
    }

    /** The catalog's form of any collation. Only this class tells what it does. */
    public static Collation collation(String name) {
        return new Collation(
                Names.lower(name).replaceFirst("^utf8_", "utf8mb3_"), false, false, Collation.CaseRules.UNKNOWN);
    }

    /** Whether texts are equal only if they are the same. */
    boolean isBytewise() {
        return binary && !padded;
    }

    /** The index knows more about the ordering of plain code points. */
    public Ordering ordering() {
        return isBytewise() ? CodePointOrdering.INSTANCE : this;
    }

    public String lower(String text) {
        return CharacterTables.named(tables).lower.apply(text);
    }

    public String upper(String text) {
        return CharacterTables.named(tables).upper.apply(text);
    }

    /** Has one character in the place of all that LIKE takes for the same. */
    public String foldedForLike(String text) {
        return binary ? text : CharacterTables.named(tables).likes.apply(text);
    }

    @Override
    public int compare(Object left, Object right) {
        String one = weights((String) left);
        String other = weights((String) right);
        if (!padded) {
            return one.compareTo(other);
        }
        char space = space();
        for (int i = 0; i < Math.max(one.length(), other.length()); i++) {
            int order = (i < one.length() ? one.charAt(i) : space) - (i < other.length() ? other.charAt(i) : space);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    @Override
    public Object equalityKey(Object value) {
        String weights = weights((String) value);
        int end = weights.length();
        if (padded) {
            char space = space();
            while (end > 0 && weights.charAt(end - 1) == space) {
                end--;
            }
        }
        return weights.substring(0, end);
    }

    @Override
    public boolean hasRank() {
        return true;
    }

    @Override
    public long rank(Object value) {
        String weights = weights((String) value);
        char filler = padded ? space() : 0;
        long rank = 0;
        for (int i = 0; i < RANKED_WEIGHTS; i++) {
            rank = rank << Character.SIZE | (i < weights.length() ? weights.charAt(i) : filler);
        }
        return rank ^ Long.MIN_VALUE;
    }

    /** Units that compare as the texts do. Without tables they are the bytes of UTF-8. */
    private String weights(String text) {
        return binary
                ? new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1)
                : CharacterTables.named(tables).weigh(text);
    }

    private char space() {
        return weights(" ").charAt(0);
    }
}
