package io.rowcast.internal.type;

import io.rowcast.Interval;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An order of the values of one type in which only those are equal that print alike. It settles what SQL leaves open, so that
 * a result is the same after a restart. Subscribers hold what it chose, so it must never change.
 */
public final class CellOrder {
    private CellOrder() {}

    public static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        }
        if (left.getClass() != right.getClass() && family(left) != family(right)) {
            return family(left) - family(right);
        }
        if (left instanceof Long || left instanceof Integer || left instanceof Short) {
            return Long.compare(((Number) left).longValue(), ((Number) right).longValue());
        }
        if (left instanceof String) {
            return CodePointOrdering.INSTANCE.compare(left, right);
        }
        if (left instanceof UUID first && right instanceof UUID second) {
            int high = Long.compareUnsigned(first.getMostSignificantBits(), second.getMostSignificantBits());
            return high != 0
                    ? high
                    : Long.compareUnsigned(first.getLeastSignificantBits(), second.getLeastSignificantBits());
        }
        return compareRare(left, right);
    }

    public static int compareAll(@Nullable Object[] left, @Nullable Object[] right) {
        return Arrays.compare(left, right, CellOrder::compare);
    }

    /** Only values of {@code TypeKind.ANY} and a numeric's NaN and infinities, which are doubles, differ in this. */
    private static int family(Object value) {
        return value instanceof Double ? 1 : value instanceof String ? 2 : value instanceof byte[] ? 3 : 0;
    }

    @SuppressWarnings("unchecked") // Both are of one class.
    private static int compareRare(Object left, Object right) {
        if (left instanceof BigDecimal first && right instanceof BigDecimal second) {
            int order = first.compareTo(second);
            return order != 0 ? order : Integer.compare(first.scale(), second.scale());
        }
        if (left instanceof byte[] first && right instanceof byte[] second) {
            return Arrays.compareUnsigned(first, second);
        }
        if (left instanceof SqlArray first && right instanceof SqlArray second) {
            int order = compareAll(first.toArray(), second.toArray());
            return order != 0 ? order : Integer.compare(first.lowerBound(), second.lowerBound());
        }
        if (left instanceof Interval first && right instanceof Interval second) {
            return Arrays.compare(
                    new long[] {first.months(), first.days(), first.microseconds()},
                    new long[] {second.months(), second.days(), second.microseconds()});
        }
        return ((Comparable<Object>) left).compareTo(right);
    }
}
