package io.rowcast.internal.operator;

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
    private final @Nullable Doubt removedDoubt;
    private final @Nullable Doubt addedDoubt;

    public Delta(@Nullable Object @Nullable [] removed, @Nullable Object @Nullable [] added) {
        this(removed, added, null, null);
    }

    /** A doubt says that the row may or may not have passed the filter. */
    public Delta(
            @Nullable Object @Nullable [] removed,
            @Nullable Object @Nullable [] added,
            @Nullable Doubt removedDoubt,
            @Nullable Doubt addedDoubt) {
        this.removed = removed;
        this.added = added;
        this.removedDoubt = removedDoubt;
        this.addedDoubt = addedDoubt;
    }

    public @Nullable Object @Nullable [] removed() {
        return removed;
    }

    public @Nullable Object @Nullable [] added() {
        return added;
    }

    public @Nullable Doubt removedDoubt() {
        return removedDoubt;
    }

    public @Nullable Doubt addedDoubt() {
        return addedDoubt;
    }

    public boolean isReset() {
        return removed == null && added == null;
    }
}
