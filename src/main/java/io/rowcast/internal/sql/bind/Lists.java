package io.rowcast.internal.sql.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Makes new lists from others. */
public final class Lists {

    private Lists() {}

    public static <T> List<T> concat(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    /** Takes those that pass the test out of the list. */
    public static <T> List<T> take(List<T> from, Predicate<T> test) {
        Map<Boolean, List<T>> parts = from.stream().collect(Collectors.partitioningBy(test));
        from.clear();
        from.addAll(Objects.requireNonNull(parts.get(false)));
        return Objects.requireNonNull(parts.get(true));
    }
}
