package io.rowcast.internal.retain;

import io.rowcast.internal.result.RowKey;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a store that lack a cell. Each has a serial for the time since when it has lacked it. */
public final class IncompleteRows {
    /** In the order of their serials. */
    private final Map<RowKey, Long> serials = new LinkedHashMap<>();

    /** For each row, the number of the last change to it. */
    private final Map<RowKey, Long> changes = new HashMap<>();

    private long lastSerial;
    private long lastChange;

    public boolean isEmpty() {
        return serials.isEmpty();
    }

    /** No row has a higher one. */
    public long lastSerial() {
        return lastSerial;
    }

    /** Whether a row that had this serial or a lower one still lacks its cell. */
    public boolean hasAnyUpTo(long serial) {
        return !isEmpty() && serials.values().iterator().next() <= serial;
    }

    /** Whether this row has lacked a cell ever since that serial was the last. */
    public boolean hasSince(RowKey key, long serial) {
        return serials.getOrDefault(key, Long.MAX_VALUE) <= serial;
    }

    /** Counts the changes that have left a row without a cell. */
    public long lastChange() {
        return lastChange;
    }

    /** The last of those to one of its rows. */
    public long lastChangeOf(RowKey key) {
        return changes.getOrDefault(key, Long.MAX_VALUE);
    }

    public List<RowKey> oldest(int count) {
        return serials.keySet().stream().limit(count).toList();
    }

    /** One row has taken another's place. Each key is null unless there is such a row, and it lacks a cell. */
    void replace(@Nullable RowKey old, @Nullable RowKey key) {
        if (old != null && !old.equals(key)) {
            serials.remove(old);
            changes.remove(old);
        }
        if (key != null) {
            changes.put(key, ++lastChange);
        }
        if (key != null && !key.equals(old)) {
            serials.put(key, ++lastSerial);
        }
    }
}
