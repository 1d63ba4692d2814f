package io.rowcast.internal.dialect.common;

import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The orderings that databases agree on, of types that do not fit a word. */
public enum ValueOrdering implements Ordering {
    /** NaN is above infinity, and scale does not count. */
    NUMERIC {
        @Override
        public int compare(Object left, Object right) {
            return left instanceof BigDecimal a && right instanceof BigDecimal b
                    ? a.compareTo(b)
                    : Double.compare(left instanceof Double a ? a : 0, right instanceof Double b ? b : 0);
        }

        @Override
        public Object equalityKey(Object value) {
            return value instanceof BigDecimal number ? stripped(number) : value;
        }

        @Override
        public long rank(Object value) {
            return Words.floatRank(Double.doubleToRawLongBits(((Number) value).doubleValue()));
        }
    },

    /** Unsigned, unlike Java's. */
    UUID {
        @Override
        public int compare(Object left, Object right) {
            int order = Long.compare(rank(left), rank(right));
            return order != 0
                    ? order
                    : Long.compareUnsigned(
                            ((java.util.UUID) left).getLeastSignificantBits(),
                            ((java.util.UUID) right).getLeastSignificantBits());
        }

        @Override
        public Object equalityKey(Object value) {
            return value;
        }

        @Override
        public long rank(Object value) {
            return ((java.util.UUID) value).getMostSignificantBits() ^ Long.MIN_VALUE;
        }
    },

    BYTEA {
        @Override
        public int compare(Object left, Object right) {
            return Arrays.compareUnsigned((byte[]) left, (byte[]) right);
        }

        @Override
        public Object equalityKey(Object value) {
            return ByteBuffer.wrap((byte[]) value);
        }

        @Override
        public long rank(Object value) {
            byte[] bytes = (byte[]) value;
            long start = 0;
            for (int i = 0; i < Long.BYTES; i++) {
                start = start << 8 | (i < bytes.length ? bytes[i] & 0xff : 0);
            }
            return start ^ Long.MIN_VALUE;
        }
    };

    private static final int FEW_DIGITS = 100;

    @Override
    public boolean hasRank() {
        return true;
    }

    /** The same number without trailing zeros. */
    public static BigDecimal stripped(BigDecimal value) {
        if (value.precision() <= FEW_DIGITS) {
            return value.stripTrailingZeros();
        }
        // The JDK divides once for each zero, which takes seconds for the longest numerics.
        String digits = value.unscaledValue().toString();
        int zeros = 0;
        while (digits.charAt(digits.length() - 1 - zeros) == '0') {
            zeros++;
        }
        return value.setScale(value.scale() - zeros, RoundingMode.UNNECESSARY);
    }
}
