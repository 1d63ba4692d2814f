package io.rowcast.internal.retain;

import io.rowcast.internal.result.KeyHash;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.type.Cells;
import it.unimi.dsi.fastutil.Hash;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many cells some rows have, and which of them tell the rows apart. As a strategy, it compares rows by those. */
public final class Form implements Hash.Strategy<@Nullable Object[]> {
    final int width;
    final int[] key;

    public Form(int width, List<Integer> key) {
        this.width = width;
        this.key = key.stream().mapToInt(Integer::intValue).toArray();
    }

    @Override
    public int hashCode(@Nullable Object[] row) {
        return KeyHash.of(row, key);
    }

    @Override
    public boolean equals(@Nullable Object @Nullable [] left, @Nullable Object @Nullable [] right) {
        if (left == null || right == null) {
            return left == right;
        }
        for (int cell : key) {
            if (!Cells.same(left[cell], right[cell])) {
                return false;
            }
        }
        return true;
    }

    RowKey keyOf(@Nullable Object[] row) {
        return new RowKey(Cells.pick(row, key));
    }

    /** A row that has nothing but this key. */
    @Nullable
    Object[] rowOf(RowKey cells) {
        @Nullable Object[] row = new Object[width];
        for (int i = 0; i < key.length; i++) {
            row[key[i]] = cells.cells()[i];
        }
        return row;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Form that && width == that.width && Arrays.equals(key, that.key);
    }

    @Override
    public int hashCode() {
        return 31 * width + Arrays.hashCode(key);
    }
}
