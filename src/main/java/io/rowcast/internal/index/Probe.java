package io.rowcast.internal.index;

import io.rowcast.internal.type.CodePointOrdering;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.WordOrdering;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One way to reduce an operand to a {@code long}. A value.
 *
 * @param offset for the two prefix encodings, the prefix's length
 */
record Probe(Operand operand, Encoding encoding, Ordering ordering, int offset) {

    /** ASCII texts up to this long are their own code. */
    private static final int INLINE_TEXT = 9;

    enum Encoding {
        /** The value itself. */
        INTEGER,
        /** {@link Ordering#rank}: exact for a word type, else it only keeps the order. */
        RANK,
        /** Equal for equal texts, and exact for short ones. */
        TEXT_CODE,
        /** Equal for equal values. */
        HASH,
        /** The halves of a UUID, which together are exact. */
        UUID_HIGH,
        UUID_LOW,
        /** Equal for texts with the same prefix. */
        PREFIX_HASH,
        /** The rank of a text after its prefix. */
        SUFFIX_RANK,
        /** 1 for NULL, else 0. */
        NULLNESS
    }

    static Probe forOrder(Operand operand, Ordering ordering) {
        boolean integer =
                ordering instanceof WordOrdering words && words.type().kind().isInteger();
        return new Probe(operand, integer ? Encoding.INTEGER : Encoding.RANK, ordering, 0);
    }

    static Probe forEquality(Operand operand, Ordering ordering) {
        if (ordering instanceof WordOrdering) {
            return forOrder(operand, ordering);
        }
        return new Probe(
                operand, ordering instanceof CodePointOrdering ? Encoding.TEXT_CODE : Encoding.HASH, ordering, 0);
    }

    static Probe forNullness(Operand operand) {
        return new Probe(operand, Encoding.NULLNESS, CodePointOrdering.INSTANCE, 0);
    }

    Probe as(Encoding newEncoding, int newOffset) {
        return new Probe(operand, newEncoding, ordering, newOffset);
    }

    /** Whether there can be any number of such probes on a table, and not just a few for each column. */
    boolean isDerived() {
        return operand.column() < 0 || offset > 0;
    }

    /** Whether only equal values have this code. */
    boolean isExact(long code) {
        return switch (encoding) {
            case INTEGER, NULLNESS, UUID_HIGH, UUID_LOW -> true;
            case RANK -> ordering instanceof WordOrdering;
            case TEXT_CODE -> code >= 0;
            case HASH, PREFIX_HASH, SUFFIX_RANK -> false;
        };
    }

    long encode(Object value) {
        return switch (encoding) {
            case INTEGER -> ((Number) value).longValue();
            case RANK -> ordering.rank(value);
            case TEXT_CODE -> textCode((String) value);
            case HASH -> ordering.equalityKey(value).hashCode();
            case UUID_HIGH -> ((UUID) value).getMostSignificantBits();
            case UUID_LOW -> ((UUID) value).getLeastSignificantBits();
            case PREFIX_HASH -> prefixHash((String) value);
            case SUFFIX_RANK -> CodePointOrdering.rank((String) value, offset, false);
            case NULLNESS -> 0;
        };
    }

    @Override
    public int hashCode() {
        return operand.hashCode() * 31 + encoding.hashCode() + offset;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Probe that
                && encoding == that.encoding
                && offset == that.offset
                && operand.equals(that.operand)
                && (ordering == that.ordering || ordering.equals(that.ordering));
    }

    static long textCode(String text) {
        if (text.length() <= INLINE_TEXT) {
            long code = 0;
            int outside = 0;
            for (int i = 0; i < text.length(); i++) {
                char unit = text.charAt(i);
                code = code << 7 | unit;
                outside |= unit | (unit - 1);
            }
            if ((outside & ~0x7F) == 0) {
                return code;
            }
        }
        return Long.MIN_VALUE | (long) text.length() << 32 | Integer.toUnsignedLong(text.hashCode());
    }

    private long prefixHash(String text) {
        long hash = 0;
        for (int i = 0; i < Math.min(offset, text.length()); i++) {
            hash = (hash + text.charAt(i)) * 0x9E3779B97F4A7C15L;
        }
        return hash;
    }
}
