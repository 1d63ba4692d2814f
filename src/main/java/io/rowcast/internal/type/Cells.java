package io.rowcast.internal.type;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row is an array of cells. A cell is a value, null for SQL NULL, or {@link #MISSING}. */
public final class Cells {

    /** The source did not send this cell. */
    public static final Object MISSING = Marker.MISSING;

    private static final int OBJECT_BYTES = 48;

    private Cells() {}

    public static boolean isMissing(@Nullable Object cell) {
        return cell == Marker.MISSING;
    }

    /** The cells at these positions, as a row of their own. */
    public static @Nullable Object[] pick(@Nullable Object[] row, int[] positions) {
        @Nullable Object[] cells = new Object[positions.length];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = row[positions[i]];
        }
        return cells;
    }

    /** Whether two cells would print alike. Stricter than SQL equality: {@code 1.0} is not {@code 1.00}. */
    @SuppressWarnings("ReferenceEquality") // Only a short cut.
    public static boolean same(@Nullable Object left, @Nullable Object right) {
        if (left == right) {
            return true;
        }
        // Counts are compared for every change of an aggregate.
        if (left instanceof Long count) {
            return count.equals(right);
        }
        if (left instanceof SqlArray first && right instanceof SqlArray second) {
            return first.lowerBound() == second.lowerBound() && sameAll(first.toArray(), second.toArray());
        }
        return Objects.deepEquals(left, right);
    }

    public static boolean sameAll(@Nullable Object[] left, @Nullable Object[] right) {
        if (left.length != right.length) {
            return false;
        }
        for (int i = 0; i < left.length; i++) {
            if (!same(left[i], right[i])) {
                return false;
            }
        }
        return true;
    }

    /** As {@link #sameAll}, where either row may be absent. */
    public static boolean sameRow(@Nullable Object @Nullable [] left, @Nullable Object @Nullable [] right) {
        return left == null ? right == null : right != null && sameAll(left, right);
    }

    /** Whether a stored cell has an enum label that its type no longer has. No change is logged when one is renamed. */
    public static boolean hasFormerLabel(@Nullable Object cell, SqlType type) {
        SqlType scalar = type.kind() == TypeKind.ARRAY ? type.elementType() : type;
        if (scalar.kind() != TypeKind.ENUM) {
            return false;
        }
        return cell instanceof SqlArray array
                ? array.stream().anyMatch(element -> hasFormerLabel(element, scalar))
                : cell instanceof String label && !scalar.labels().contains(label);
    }

    /** About how many bytes of heap it takes, on the high side. */
    public static long weigh(@Nullable Object cell) {
        long bytes = cell == null ? Integer.BYTES : OBJECT_BYTES;
        if (cell instanceof String text) {
            bytes += 2L * text.length();
        } else if (cell instanceof byte[] binary) {
            bytes += binary.length;
        } else if (cell instanceof BigDecimal number) {
            bytes += number.precision();
        } else if (cell instanceof SqlArray array) {
            bytes += array.stream().mapToLong(Cells::weigh).sum();
        }
        return bytes;
    }

    /** A hash that agrees with {@link #same}. */
    static int hash(@Nullable Object cell) {
        if (cell instanceof byte[] bytes) {
            return Arrays.hashCode(bytes);
        }
        return cell instanceof SqlArray array ? hashAll(array.toArray()) : Objects.hashCode(cell);
    }

    public static int hashAll(@Nullable Object[] cells) {
        int hash = 1;
        for (Object cell : cells) {
            hash = (hash + hash(cell)) * 0x9E3779B1;
        }
        return hash;
    }

    private enum Marker {
        MISSING
    }
}
