package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.type.SqlArray;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One dimension of an array. */
public record Dimension(int lowerBound, int length) {

    /** The dimensions of a value, outermost first. An element and an empty array have none. */
    public static List<Dimension> of(@Nullable Object value) {
        List<Dimension> shape = new ArrayList<>();
        for (Object level = value; level instanceof SqlArray array && !array.isEmpty(); level = array.get(0)) {
            shape.add(new Dimension(array.lowerBound(), array.size()));
        }
        return shape;
    }

    /** Whether the elements are all scalars, or all arrays of one shape that is not empty. */
    public static boolean isRectangular(List<@Nullable Object> elements) {
        if (elements.stream().noneMatch(SqlArray.class::isInstance)) {
            return true;
        }
        List<Dimension> first = of(elements.get(0));
        return !first.isEmpty()
                && elements.stream().allMatch(element -> of(element).equals(first));
    }
}
