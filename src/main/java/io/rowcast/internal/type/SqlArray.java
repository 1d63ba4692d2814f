package io.rowcast.internal.type;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * An immutable array value. With several dimensions its elements are themselves arrays.
 *
 * <p>As a {@link List} it equals any list with the same elements; {@link #lowerBound()} is not part of that.
 */
public final class SqlArray extends AbstractList<@Nullable Object> implements RandomAccess {

    private final @Nullable Object[] elements;
    private final int lowerBound;

    public SqlArray(List<? extends @Nullable Object> elements, int lowerBound) {
        this.elements = elements.toArray();
        this.lowerBound = lowerBound;
    }

    public static SqlArray of(List<? extends @Nullable Object> elements) {
        return new SqlArray(elements, 1);
    }

    /** The subscript of the first element. */
    public int lowerBound() {
        return lowerBound;
    }

    /** The innermost elements, in storage order. */
    public List<@Nullable Object> flatten() {
        List<@Nullable Object> flat = new ArrayList<>(elements.length);
        for (Object element : elements) {
            if (element instanceof SqlArray inner) {
                flat.addAll(inner.flatten());
            } else {
                flat.add(element);
            }
        }
        return flat;
    }

    @Override
    public @Nullable Object get(int index) {
        return elements[index];
    }

    @Override
    public int size() {
        return elements.length;
    }
}
