package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.source.LenientRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the removed and the added rows of a batch. Their order tells nothing: a nested trigger can record a row's second
 * change before its first, and one statement can give a row the key that another has yet to leave. But all the versions in
 * between cancel, and each key is left with at most its row before the batch and its row after it.
 */
final class Netting {

    private final Map<Key, Map<Cells, Long>> keys = new LinkedHashMap<>();

    /** Of the keys that have a version from before a column was added: how many cells that has. */
    private final Map<Key, Integer> widths = new HashMap<>();

    void add(Watched watched, @Nullable Object[] row, long weight) {
        Table table = watched.table();
        @Nullable
        Object[] key = table.key().isEmpty()
                ? row
                : table.key().stream()
                        .map(column -> row[table.columns().indexOf(column)])
                        .toArray();
        Key own = new Key(table, new Cells(key));
        Map<Cells, Long> versions = keys.computeIfAbsent(own, first -> new LinkedHashMap<>(2));
        // The versions from before and after a column was added cancel only in the columns that both have.
        int known = Arrays.asList(row).indexOf(LenientRows.UNKNOWN);
        if (known >= 0 && known < widths.getOrDefault(own, row.length)) {
            widths.put(own, known);
            Map<Cells, Long> wider = new LinkedHashMap<>(versions);
            versions.clear();
            wider.forEach((version, count) -> merge(versions, version.values, known, count));
        }
        merge(versions, row, widths.getOrDefault(own, row.length), weight);
    }

    /** These must come first, since a key that is spelt otherwise may be the same to the database. */
    void sendDeletes(Out out) throws InterruptedException {
        for (Map.Entry<Key, Map<Cells, Long>> key : keys.entrySet()) {
            if (!isUpdate(key.getValue())) {
                sendEach(key.getValue(), -1, key.getKey().table(), out);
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
                send(LenientRows.changes(table, versions.get(0).values, versions.get(1).values, true), out);
            } else {
                sendEach(rows, 1, table, out);
            }
        }
    }

    private static boolean isUpdate(Map<Cells, Long> rows) {
        return rows.size() == 2 && rows.containsValue(-1L) && rows.containsValue(1L);
    }

    private static void merge(Map<Cells, Long> versions, @Nullable Object[] row, int width, long weight) {
        Arrays.fill(row, width, row.length, LenientRows.UNKNOWN);
        versions.merge(new Cells(row), weight, (left, right) -> left + right == 0 ? null : left + right);
    }

    private static void sendEach(Map<Cells, Long> rows, int sign, Table table, Out out) throws InterruptedException {
        for (Map.Entry<Cells, Long> row : rows.entrySet()) {
            @Nullable Object[] cells = row.getKey().values;
            for (long left = row.getValue() * sign; left > 0; left--) {
                send(LenientRows.changes(table, sign < 0 ? cells : null, sign < 0 ? null : cells, false), out);
            }
        }
    }

    private static void send(List<RowChange> changes, Out out) throws InterruptedException {
        for (RowChange change : changes) {
            out.send(change);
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
