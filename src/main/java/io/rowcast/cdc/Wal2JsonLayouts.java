package io.rowcast.cdc;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a live schema of each new layout. wal2json describes no table, so its rows are all that shows an alteration. */
final class Wal2JsonLayouts {

    /** Each combination of large values that an update leaves out is a layout too. */
    private static final int REMEMBERED = 4096;

    private final @Nullable LiveSchema live;
    private final Set<List<@Nullable Object>> seen = new HashSet<>();

    Wal2JsonLayouts(@Nullable LiveSchema live) {
        this.live = live;
    }

    /** Takes a change of version 2. */
    void notice(StreamTable table, String action, JsonObject change) {
        List<?> columns = live == null ? null : change.optionalArray(action.equals("D") ? "identity" : "columns");
        if (live == null || columns == null) {
            return;
        }
        List<String> names = new ArrayList<>(columns.size());
        List<@Nullable Object> layout = new ArrayList<>(columns.size() + 4);
        for (Object element : columns) {
            JsonObject column = JsonObject.of(element, "a column");
            names.add(column.text("name"));
            layout.add(column.get(column.has("typeoid") ? "typeoid" : "type"));
        }
        layout.add(names);
        layout.add(action);
        layout.add(change.get("schema"));
        layout.add(change.get("table"));
        if (seen.size() == REMEMBERED) {
            seen.clear();
        }
        if (seen.add(layout)) {
            live.laidOut(table.table(), names);
        }
    }
}
