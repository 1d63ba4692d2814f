package io.rowcast.internal.retain;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one round does to a node's rows. Each removed row was there before it, and each added one is there after it. */
final class Round {
    /** Lists that a large round grew past this are let go. */
    private static final int KEPT = 256;

    List<@Nullable Object[]> removed = new ArrayList<>(0);
    List<@Nullable Object[]> added = new ArrayList<>(0);

    List<@Nullable Object[]> side(int sign) {
        return sign < 0 ? removed : added;
    }

    boolean isEmpty() {
        return removed.isEmpty() && added.isEmpty();
    }

    void clear() {
        removed = cleared(removed);
        added = cleared(added);
    }

    static <T> List<T> cleared(List<T> list) {
        if (list.size() > KEPT) {
            return new ArrayList<>(0);
        }
        list.clear();
        return list;
    }
}
