package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.Interval;
import io.rowcast.internal.type.CodePointOrdering;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** The orderings of the scalar types that do not fit a word. */
enum ScalarOrdering implements Ordering {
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
            return value instanceof BigDecimal number ? Numerics.stripped(number) : value;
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

    /** By length, where a month has 30 days and a day 24 hours. */
    INTERVAL {
        @Override
        public int compare(Object left, Object right) {
            int order = Long.compare(wholeDays(left), wholeDays(right));
            return order != 0 ? order : Long.compare(rest(left), rest(right));
        }

        @Override
        public Object equalityKey(Object value) {
            return List.of(wholeDays(value), rest(value));
        }

        @Override
        public long rank(Object value) {
            return wholeDays(value) * 86_400_000 + rest(value) / 1000;
        }

        private long wholeDays(Object value) {
            Interval interval = (Interval) value;
            return interval.months() * 30L + interval.days() + Timestamps.day(interval.microseconds());
        }

        private long rest(Object value) {
            return Timestamps.timeOfDay(((Interval) value).microseconds());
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
    },

    /** By code point, without trailing spaces. */
    PADDED_TEXT {
        @Override
        public int compare(Object left, Object right) {
            return CodePointOrdering.INSTANCE.compare(equalityKey(left), equalityKey(right));
        }

        @Override
        public Object equalityKey(Object value) {
            return Modifiers.trimPadding((String) value);
        }

        @Override
        public long rank(Object value) {
            return CodePointOrdering.INSTANCE.rank(equalityKey(value));
        }
    };

    @Override
    public boolean hasRank() {
        return true;
    }
}
