package io.rowcast.internal.retain;

import org.jspecify.annotations.Nullable;

/** A row in a {@link RowSet}, and how many scans want it. */
final class Held {
    @Nullable
    Object[] cells;

    int scans;
    int durableScans;

    Held(@Nullable Object[] cells) {
        this.cells = cells;
    }
}
