package io.rowcast.internal.result;

import io.rowcast.internal.type.Cells;
import org.jspecify.annotations.Nullable;

/** A row's key cells, as a map's key. */
public final class RowKey {
    private final @Nullable Object[] cells;

    public RowKey(@Nullable Object[] cells) {
        this.cells = cells;
    }

    /** Not to be changed. */
    public @Nullable Object[] cells() {
        return cells;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowKey that && Cells.sameAll(cells, that.cells);
    }

    @Override
    public int hashCode() {
        return Cells.hashAll(cells);
    }
}
