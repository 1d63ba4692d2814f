package io.rowcast.internal.vm;

import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.WordOrdering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The constant right side of IN or {@code = ANY}: sorted and without repeats, so that list order does not matter. */
public final class ValueSet {

    private static final long[] NO_RANKS = {};
    private static final Object[] NO_VALUES = {};

    /** The members, if they are of a word type. */
    private final long[] ranks;

    private final Object[] values;
    private final boolean hasNull;

    private ValueSet(long[] ranks, Object[] values, boolean hasNull) {
        this.ranks = ranks;
        this.values = values;
        this.hasNull = hasNull;
    }

    public static ValueSet of(SqlArray array, Ordering ordering) {
        List<@Nullable Object> elements = array.flatten();
        boolean hasNull = elements.removeIf(Objects::isNull);
        elements.sort(ordering);
        List<Object> members = new ArrayList<>(elements.size());
        for (Object element : elements) {
            if (members.isEmpty() || ordering.compare(members.get(members.size() - 1), element) != 0) {
                members.add(element);
            }
        }
        if (!(ordering instanceof WordOrdering)) {
            return new ValueSet(NO_RANKS, members.toArray(), hasNull);
        }
        long[] ranks = new long[members.size()];
        Arrays.setAll(ranks, i -> ordering.rank(members.get(i)));
        return new ValueSet(ranks, NO_VALUES, hasNull);
    }

    /** How many members are not NULL. */
    public int size() {
        return ranks.length + values.length;
    }

    public boolean hasNull() {
        return hasNull;
    }

    /** A member of a word type. */
    public long rank(int index) {
        return ranks[index];
    }

    /** A member of any other type. */
    public Object value(int index) {
        return values[index];
    }

    boolean containsRank(long rank) {
        return Arrays.binarySearch(ranks, rank) >= 0;
    }

    boolean contains(Object value, Ordering ordering) {
        return Arrays.binarySearch(values, value, ordering) >= 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ValueSet that
                && hasNull == that.hasNull
                && Arrays.equals(ranks, that.ranks)
                && Cells.sameAll(values, that.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(ranks) + Cells.hashAll(values);
    }

    @Override
    public String toString() {
        return Arrays.toString(ranks) + Arrays.deepToString(values);
    }
}
