package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlArray;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Element by element with NULL last, then by size, shape and lower bounds. */
record ArrayOrdering(Ordering elements) implements Ordering {

    @Override
    public int compare(Object left, Object right) {
        int order = Arrays.compare(
                ((SqlArray) left).flatten().toArray(),
                ((SqlArray) right).flatten().toArray(),
                Comparator.nullsLast(elements));
        return order != 0 ? order : Arrays.compare(shape(left), shape(right));
    }

    @Override
    public Object equalityKey(Object value) {
        List<@Nullable Object> keys = ((SqlArray) value).flatten();
        keys.replaceAll(element -> element == null ? null : elements.equalityKey(element));
        keys.add(Dimension.of(value));
        return keys;
    }

    /** The number of dimensions, then their lengths, then their lower bounds. */
    private static int[] shape(Object array) {
        List<Dimension> dimensions = Dimension.of(array);
        int count = dimensions.size();
        int[] shape = new int[1 + 2 * count];
        shape[0] = count;
        for (int i = 0; i < count; i++) {
            shape[1 + i] = dimensions.get(i).length();
            shape[1 + count + i] = dimensions.get(i).lowerBound();
        }
        return shape;
    }
}
