package io.rowcast.internal.operator;

import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.vm.Doubt;
import org.jspecify.annotations.Nullable;

/**
 * A row removed, a row added, or one replaced by another. With neither, all rows are removed. Immutable, and shared by
 * all the results that it concerns.
 */
public final class Delta {

    public static final Delta RESET = new Delta(null, null);

    private final @Nullable Object @Nullable [] removed;
    private final @Nullable Object @Nullable [] added;

    /** Null if every cell has an answer and the filter is sure of both rows. */
    private final @Nullable Doubts doubts;

    public Delta(@Nullable Object @Nullable [] removed, @Nullable Object @Nullable [] added) {
        this(removed, added, isAnswered(removed) && isAnswered(added) ? null : new Doubts(null, null));
    }

    private Delta(@Nullable Object @Nullable [] removed, @Nullable Object @Nullable [] added, @Nullable Doubts doubts) {
        this.removed = removed;
        this.added = added;
        this.doubts = doubts;
    }

    /** For rows that are known to have an answer in every cell. */
    public static Delta certain(@Nullable Object @Nullable [] removed, @Nullable Object @Nullable [] added) {
        return new Delta(removed, added, null);
    }

    /** By how many rows it makes a result grow. */
    public int growth() {
        return (added == null ? 0 : 1) - (removed == null ? 0 : 1);
    }

    public @Nullable Object @Nullable [] removed() {
        return removed;
    }

    public @Nullable Object @Nullable [] added() {
        return added;
    }

    /** Why the removed row may not have passed the filter. */
    public @Nullable Doubt removedDoubt() {
        return doubts == null ? null : doubts.removed;
    }

    /** Why the added row may not pass the filter. */
    public @Nullable Doubt addedDoubt() {
        return doubts == null ? null : doubts.added;
    }

    /** Whether nothing about it is in doubt, so that its cells need no look. */
    public boolean isCertain() {
        return doubts == null;
    }

    public boolean isReset() {
        return removed == null && added == null;
    }

    public Delta withoutRemoved() {
        return new Delta(null, added, doubts);
    }

    public Delta withoutAdded() {
        return new Delta(removed, null, doubts);
    }

    public Delta inDoubt(@Nullable Doubt ofRemoved, @Nullable Doubt ofAdded) {
        return ofRemoved == null && ofAdded == null ? this : new Delta(removed, added, new Doubts(ofRemoved, ofAdded));
    }

    private static boolean isAnswered(@Nullable Object @Nullable [] row) {
        for (int i = 0; row != null && i < row.length; i++) {
            if (ResultShape.doubtAt(row, i) != null) {
                return false;
            }
        }
        return true;
    }

    private record Doubts(@Nullable Doubt removed, @Nullable Doubt added) {}
}
