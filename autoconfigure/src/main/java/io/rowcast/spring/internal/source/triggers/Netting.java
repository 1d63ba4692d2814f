package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the removed and the added rows of a batch. Their order tells nothing: a nested trigger can record a row's second
 * change before its first, and one statement can give a row the key that another has yet to leave. But all the versions in
 * between cancel, and each key is left with at most its row before the batch and its row after it.
 */
final class Netting {

    private final Map<Key, Map<Cells, Long>> keys = new LinkedHashMap<>();

    void add(Watched watched, @Nullable Object[] row, long weight) {
        Table table = watched.table();
        @Nullable
        Object[] key = table.key().isEmpty()
                ? row
                : table.key().stream()
                        .map(column -> row[table.columns().indexOf(column)])
                        .toArray();
        keys.computeIfAbsent(new Key(table, new Cells(key)), first -> new LinkedHashMap<>(2))
                .merge(new Cells(row), weight, (left, right) -> left + right == 0 ? null : left + right);
    }

    /** These must come first, since a key that is spelt otherwise may be the same to the database. */
    void sendDeletes(Out out) throws InterruptedException {
        for (Map.Entry<Key, Map<Cells, Long>> key : keys.entrySet()) {
            if (!isUpdate(key.getValue())) {
                sendEach(key.getValue(), -1, key.getKey().table()::delete, out);
            }
        }
    }

    /** In the order in which their keys were first met. */
    void sendOthers(Out out) throws InterruptedException {
        for (Map.Entry<Key, Map<Cells, Long>> key : keys.entrySet()) {
            Table table = key.getKey().table();
            Map<Cells, Long> rows = key.getValue();
            if (isUpdate(rows)) {
                List<Cells> versions = new ArrayList<>(rows.keySet());
                versions.sort(Comparator.comparing(rows::get));
                out.send(table.update(versions.get(0).values, versions.get(1).values));
            } else {
                sendEach(rows, 1, table::insert, out);
            }
        }
    }

    private static boolean isUpdate(Map<Cells, Long> rows) {
        return rows.size() == 2 && rows.containsValue(-1L) && rows.containsValue(1L);
    }

    private static void sendEach(
            Map<Cells, Long> rows, int sign, Function<@Nullable Object[], RowChange> change, Out out)
            throws InterruptedException {
        for (Map.Entry<Cells, Long> row : rows.entrySet()) {
            for (long left = row.getValue() * sign; left > 0; left--) {
                out.send(change.apply(row.getKey().values));
            }
        }
    }

    interface Out {
        void send(RowChange change) throws InterruptedException;
    }

    private record Key(Table table, Cells cells) {}

    private static final class Cells {

        final @Nullable Object[] values;

        Cells(@Nullable Object[] values) {
            this.values = values;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Cells cells && Arrays.deepEquals(values, cells.values);
        }

        @Override
        public int hashCode() {
            return Arrays.deepHashCode(values);
        }
    }
}
