package io.rowcast.internal.retain;

import io.rowcast.internal.result.KeyHash;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.Ordering;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values as a map's key, under SQL's equality. Its hash is secret, since whoever writes the rows chooses them. */
final class EqualValues {
    private final @Nullable Object[] cells;
    private final int hash;

    private EqualValues(@Nullable Object[] cells) {
        this.cells = cells;
        this.hash = KeyHash.of(cells, cells.length);
    }

    /**
     * The key of a row's first cells. NULL equals NULL here.
     *
     * @param equalities one for each of those; null where values are equal only if they print alike
     */
    static Object of(@Nullable Object[] values, List<? extends @Nullable Ordering> equalities) {
        @Nullable Object[] cells = new Object[equalities.size()];
        for (int i = 0; i < cells.length; i++) {
            Ordering equality = equalities.get(i);
            Object value = values[i];
            cells[i] = equality == null || value == null ? value : equality.equalityKey(value);
        }
        Object only = cells.length == 1 ? cells[0] : null;
        // A HashMap keeps these in a tree if their hashes collide.
        boolean comparable =
                only instanceof Long || only instanceof Integer || only instanceof String || only instanceof UUID;
        return only != null && comparable ? only : new EqualValues(cells);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EqualValues that && hash == that.hash && Cells.sameAll(cells, that.cells);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
