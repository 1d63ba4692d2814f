package io.rowcast.engine;

import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.stage.HeapEstimate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a read by key has found. Such rows tend to be large, so those that find no room are left to the next read. */
final class FoundRows {
    static final int MAX_KEYS = 1000;

    private static final long MAX_BYTES = 16L << 20;

    private final Set<RowKey> keys;
    private final Map<RowKey, @Nullable Object[]> rows = new HashMap<>();
    private long bytes;
    private boolean leftOut;

    FoundRows(List<RowKey> keys) {
        this.keys = Set.copyOf(keys);
    }

    void add(RowKey key, @Nullable Object[] cells) {
        if (!keys.contains(key)) {
            return;
        }
        if (bytes >= MAX_BYTES) {
            leftOut = true;
        } else {
            rows.put(key, cells);
            bytes += HeapEstimate.ofRow(cells);
        }
    }

    /** Whether {@link #get} says what the database has. */
    boolean answers(RowKey key) {
        return !leftOut || rows.containsKey(key);
    }

    /** Null if there is no such row. */
    @Nullable
    Object @Nullable [] get(RowKey key) {
        return rows.get(key);
    }

    /** How many keys the next read should ask for, if its rows are like these. */
    int keysThatFit() {
        return bytes == 0 ? MAX_KEYS : (int) Math.max(1, Math.min(MAX_KEYS, MAX_BYTES * rows.size() / bytes));
    }

    void clear() {
        rows.clear();
    }
}
