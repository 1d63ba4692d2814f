package io.rowcast.internal.dialect.sqlite.value;

import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.type.CodePointOrdering;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.Words;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers, then texts under one of the built-in collations, then blobs. */
public enum StorageOrdering implements Ordering {
    BINARY,
    NOCASE,
    RTRIM;

    private static final int NUMBERS = 0;
    private static final int TEXTS = 1;
    private static final int BLOBS = 2;

    /** Any but the built-in ones is an application's own. */
    public static Collation collation(String name) {
        boolean binary = name.equals("binary");
        return new Collation(name, binary, binary, Collation.CaseRules.ASCII);
    }

    /** Without a collation, values compare as under BINARY. */
    public static StorageOrdering under(@Nullable Collation collation) {
        String name = collation == null ? "binary" : collation.name();
        return switch (name) {
            case "binary" -> BINARY;
            case "nocase" -> NOCASE;
            case "rtrim" -> RTRIM;
            default ->
                throw ErrorCode.NEEDS_REREAD.exception(
                        "the query compares under the collation " + name + ", which is not built into SQLite");
        };
    }

    @Override
    public int compare(Object left, Object right) {
        int family = familyOf(left);
        if (family != familyOf(right)) {
            return family - familyOf(right);
        }
        return switch (family) {
            case NUMBERS -> Numbers.compare((Number) left, (Number) right);
            case TEXTS -> CodePointOrdering.INSTANCE.compare(folded((String) left), folded((String) right));
            default -> Arrays.compareUnsigned((byte[]) left, (byte[]) right);
        };
    }

    @Override
    public Object equalityKey(Object value) {
        if (value instanceof Double real && (Numbers.isInteger(real) || real == Long.MIN_VALUE)) {
            return real.longValue();
        }
        if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        return value instanceof String text ? folded(text) : value;
    }

    @Override
    public boolean hasRank() {
        return true;
    }

    /** Each family has a quarter of the ranks. */
    @Override
    public long rank(Object value) {
        long within = 0;
        if (value instanceof Number number) {
            within = Words.floatRank(Double.doubleToLongBits(number.doubleValue()));
        } else if (value instanceof String text) {
            within = CodePointOrdering.INSTANCE.rank(folded(text));
        }
        return (within >> 2) + (familyOf(value) - TEXTS) * (1L << 62);
    }

    private static int familyOf(Object value) {
        return value instanceof Number ? NUMBERS : value instanceof String ? TEXTS : BLOBS;
    }

    private String folded(String text) {
        if (this == NOCASE) {
            // After a NUL that both have, only the length in bytes counts.
            String start = Texts.beforeNul(text);
            int rest = start.length() == text.length()
                    ? 0
                    : text.substring(start.length()).getBytes(StandardCharsets.UTF_8).length;
            return rest == 0 ? Ascii.lower(text) : Ascii.lower(start) + "\0".repeat(rest);
        }
        int end = text.length();
        while (this == RTRIM && end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }
}
