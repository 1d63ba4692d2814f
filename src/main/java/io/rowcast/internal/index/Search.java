package io.rowcast.internal.index;

import org.jspecify.annotations.Nullable;

/** A way to find filters: the index, or a scan of a few. */
@FunctionalInterface
public interface Search {

    /** Adds to empty hits each filter that the row matches or leaves in doubt, once. */
    void find(@Nullable Object[] row, Hits hits);
}
