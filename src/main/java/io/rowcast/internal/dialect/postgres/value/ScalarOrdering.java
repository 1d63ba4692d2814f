package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.Interval;
import io.rowcast.internal.dialect.common.Trimming;
import io.rowcast.internal.type.CodePointOrdering;
import io.rowcast.internal.type.Ordering;
import java.util.List;

/** The orderings of the scalar types that PostgreSQL compares in its own way. */
enum ScalarOrdering implements Ordering {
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

    /** By code point, without trailing spaces. */
    PADDED_TEXT {
        @Override
        public int compare(Object left, Object right) {
            return CodePointOrdering.INSTANCE.compare(equalityKey(left), equalityKey(right));
        }

        @Override
        public Object equalityKey(Object value) {
            return Trimming.padding((String) value);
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
