package io.rowcast.spring.internal.source.slot;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows pgoutput's descriptions of tables. That of a partition comes straight after its root's. One thread at a time. */
public final class Descriptions {

    private final Map<List<String>, WatchedTable> tables = new HashMap<>();

    /** The table that was described last, if it has partitions and no change has come since. */
    private @Nullable WatchedTable root;

    public Descriptions(List<WatchedTable> watched) {
        watched.forEach(
                each -> tables.put(List.of(each.table().schema(), each.table().name()), each));
    }

    public void described(String schema, String name) {
        WatchedTable table = tables.get(List.of(schema, name));
        if (table != null) {
            table.described(null);
            root = table.isPartitioned() ? table : null;
        } else if (root != null) {
            root.described(schema + "." + name);
            root = null;
        }
    }

    /** Follows each change of any table. */
    public void changed() {
        root = null;
    }
}
