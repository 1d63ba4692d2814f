package io.rowcast.internal.dialect.h2.value;

import io.rowcast.internal.dialect.common.Trimming;
import io.rowcast.internal.type.Ordering;

/** Texts by their UTF-16 units, as H2 has them without a collation. */
public enum TextOrdering implements Ordering {
    UNITS {
        @Override
        public Object equalityKey(Object value) {
            return value;
        }
    },

    /** Where one side is a {@code char(n)}, trailing spaces count on neither. */
    PADDED_UNITS {
        @Override
        public Object equalityKey(Object value) {
            return Trimming.padding((String) value);
        }
    };

    @Override
    public int compare(Object left, Object right) {
        return ((String) equalityKey(left)).compareTo((String) equalityKey(right));
    }

    @Override
    public boolean hasRank() {
        return true;
    }

    /** A byte for each of the first units, up to one that does not fit. */
    @Override
    public long rank(Object value) {
        String text = (String) equalityKey(value);
        long rank = 0;
        for (int i = 0; i < Math.min(Long.BYTES, text.length()); i++) {
            long unit = Math.min(text.charAt(i), 0xFF);
            rank |= unit << (Long.SIZE - Byte.SIZE * (i + 1));
            if (unit == 0xFF) {
                break;
            }
        }
        return rank ^ Long.MIN_VALUE;
    }
}
