package io.rowcast.cdc;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the table that a message names, if its changes are wanted. */
final class StreamTables {

    private final Map<String, List<StreamTable>> byName = new HashMap<>();
    private final Map<Table, StreamTable> all = new HashMap<>();
    private final @Nullable LiveSchema live;
    private final boolean sqlite;

    StreamTables(Catalog catalog, ParserSettings settings) {
        live = settings.liveSchema();
        sqlite = SqliteCells.serves(catalog);
        catalog.tables().forEach(table -> all.put(table, new StreamTable(table, settings.wants(table), sqlite)));
        all.forEach((table, partition) ->
                catalog.partitionParent(table).map(all::get).ifPresent(partition::attachTo));
        all.forEach((table, each) -> {
            if (each.isNeeded()) {
                byName.computeIfAbsent(table.name(), name -> new ArrayList<>()).add(each);
            }
        });
    }

    @Nullable
    LiveSchema live() {
        return live;
    }

    /** By the live schema, if there is one. */
    @Nullable
    StreamTable find(long oid, @Nullable String schema, String name) {
        if (live == null || schema == null) {
            return find(schema, name);
        }
        Table table = live.tableOf(oid, schema, name);
        return table == null ? null : all.get(table);
    }

    /** @param schema null if the stream leaves it out */
    @Nullable
    StreamTable find(@Nullable String schema, String name) {
        List<StreamTable> named = byName.getOrDefault(sqlite ? SqliteCells.stored(name) : name, List.of());
        if (schema == null && named.size() > 1) {
            throw StreamParser.malformed("it names no schema, and several have a table " + name);
        }
        for (StreamTable each : named) {
            if (schema == null || each.table().schema().equals(schema) || (sqlite && schema.equals("public"))) {
                return each;
            }
        }
        return null;
    }
}
