package io.rowcast.cdc;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.internal.bridge.LiveSchema;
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
    private final boolean borrowed;

    StreamTables(Catalog catalog, ParserSettings settings) {
        live = settings.liveSchema();
        borrowed = borrowsFormat(catalog);
        catalog.tables()
                .forEach(table -> all.put(table, new StreamTable(table, settings.wants(table), borrowed, live)));
        all.forEach((table, partition) ->
                catalog.partitionParent(table).map(all::get).ifPresent(partition::attachTo));
        all.forEach((table, each) -> {
            if (each.isNeeded()) {
                byName.computeIfAbsent(borrowed ? folded(table.name()) : table.name(), name -> new ArrayList<>())
                        .add(each);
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
        List<StreamTable> named = byName.getOrDefault(borrowed ? folded(name) : name, List.of());
        if (named.size() > 1
                && named.stream().anyMatch(each -> each.table().name().equals(name))) {
            named = named.stream()
                    .filter(each -> each.table().name().equals(name))
                    .toList();
        }
        if (schema == null && named.size() > 1) {
            throw StreamParser.malformed("it names no schema, and several have a table " + name);
        }
        for (StreamTable each : named) {
            if (schema == null || isIn(schema, each.table())) {
                return each;
            }
        }
        return null;
    }

    private boolean isIn(String schema, Table table) {
        return borrowed
                ? table.schema().equalsIgnoreCase(schema)
                        || (schema.equals("public") && table.schema().equals("main"))
                : table.schema().equals(schema);
    }

    /** SQLite and H2 have no log format, so JSON in another's shape stands for their changes. Its names are in any case. */
    static boolean borrowsFormat(Catalog catalog) {
        return SqliteCells.serves(catalog) || catalog.dialectName().equals("h2");
    }

    /** Only ASCII letters, as SQLite has it. */
    static String folded(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 0x80 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }
}
