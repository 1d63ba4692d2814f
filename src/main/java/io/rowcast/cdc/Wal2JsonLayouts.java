package io.rowcast.cdc;

import io.rowcast.internal.bridge.LiveSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells a live schema of each new layout. wal2json describes no table, so its rows are all that shows one. */
final class Wal2JsonLayouts {

    private final @Nullable LiveSchema live;
    private final Map<StreamTable, Layout> last = new HashMap<>();

    Wal2JsonLayouts(@Nullable LiveSchema live) {
        this.live = live;
    }

    /** Takes a change of version 2. An update's new row leaves out large values, and its old row may be only a key. */
    void notice(StreamTable table, String action, JsonObject change) {
        if (live == null || action.equals("T")) {
            return;
        }
        List<String> now = names(change.optionalArray("columns"));
        List<String> old = names(change.optionalArray("identity"));
        boolean oldIsWhole =
                old.size() >= now.size() && old.size() > table.table().key().size();
        Layout layout = new Layout(old.size() > now.size() ? old : now, action.equals("I") || oldIsWhole);
        if (!layout.equals(last.put(table, layout))) {
            live.laidOut(table.table(), layout.names, layout.whole);
        }
    }

    private static List<String> names(@Nullable List<?> columns) {
        return columns == null
                ? List.of()
                : columns.stream()
                        .map(column -> JsonObject.of(column, "a column").text("name"))
                        .toList();
    }

    private record Layout(List<String> names, boolean whole) {}
}
