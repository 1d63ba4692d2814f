package io.rowcast.spring.test;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Column;
import io.rowcast.engine.Query;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a test has written, so that it need not repeat one to change it. Tables without a key keep none. */
final class MadeUpTables {

    private final Catalog catalog;
    /** Tells which keys are equal, as 7 and "7" are. */
    private final SubscriptionEngine keys;

    private final Map<Key, @Nullable Object[]> committed = new HashMap<>();
    /** Empty for a row that has been deleted. */
    private final Map<Key, Optional<@Nullable Object[]>> pending = new HashMap<>();

    MadeUpTables(Catalog catalog) {
        this.catalog = catalog;
        this.keys = new SubscriptionEngine(catalog);
    }

    RowChange insert(String name, Map<String, ?> values) {
        Table table = catalog.table(name);
        @Nullable Object[] row = with(table, blank(table), values);
        RowChange change = table.insert(row);
        if (!table.key().isEmpty()) {
            Key key = key(table, row);
            if (find(key).isPresent()) {
                throw new IllegalArgumentException(table + " has a row with the primary key of " + values + " already");
            }
            pending.put(key, Optional.of(row));
        }
        return change;
    }

    RowChange update(String name, Map<String, ?> values) {
        Table table = catalog.table(name);
        Key key = key(table, with(table, blank(table), values));
        @Nullable Object[] before = existing(key, values);
        @Nullable Object[] after = with(table, before, values);
        RowChange change = table.update(before, after);
        pending.put(key, Optional.of(after));
        return change;
    }

    RowChange delete(String name, Map<String, ?> values) {
        Table table = catalog.table(name);
        Key key = key(table, with(table, blank(table), values));
        RowChange change = table.delete(existing(key, values));
        pending.put(key, Optional.empty());
        return change;
    }

    void commit() {
        pending.forEach((key, row) -> committed.compute(key, (same, old) -> row.orElse(null)));
        pending.clear();
    }

    void rollBack() {
        pending.clear();
    }

    private Optional<@Nullable Object[]> find(Key key) {
        return pending.getOrDefault(key, Optional.ofNullable(committed.get(key)));
    }

    private @Nullable Object[] existing(Key key, Map<String, ?> values) {
        return find(key)
                .orElseThrow(() ->
                        new IllegalArgumentException(key.table() + " has no row with the primary key of " + values));
    }

    private Key key(Table table, @Nullable Object[] row) {
        if (table.key().isEmpty()) {
            throw new IllegalArgumentException(table + " has no primary key, by which a row could be found");
        }
        for (Column column : table.key()) {
            if (row[table.columns().indexOf(column)] == null) {
                throw new IllegalArgumentException(
                        "A row of " + table + " needs a value for " + column.name() + ", which is in its primary key");
            }
        }
        keys.register("keys", Query.of("select 1 as one from " + table.sqlName()));
        return new Key(
                table,
                Recording.cells(keys.matchRows(Transaction.of("0/1", table.insert(row)))
                        .batches()
                        .get(0)
                        .changes()
                        .get(0)
                        .key()));
    }

    private static @Nullable Object[] blank(Table table) {
        return table.columns().stream()
                .map(column -> column.generated() ? RowChange.MISSING : null)
                .toArray();
    }

    private static @Nullable Object[] with(Table table, @Nullable Object[] row, Map<String, ?> values) {
        @Nullable Object[] changed = row.clone();
        values.forEach((column, value) -> changed[position(table, column)] = value);
        return changed;
    }

    /** An exact match wins over one that ignores case. */
    private static int position(Table table, String column) {
        List<String> names = table.columns().stream().map(Column::name).toList();
        return names.contains(column)
                ? names.indexOf(column)
                : IntStream.range(0, names.size())
                        .filter(position -> names.get(position).equalsIgnoreCase(column))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(
                                table + " has no column '" + column + "'. It has " + names));
    }

    private record Key(Table table, List<@Nullable Object> cells) {}
}
