package io.rowcast.engine;

import io.rowcast.internal.retain.ScanSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stores of each table. Queries that read other columns get another store, until a wider one serves them all. */
final class RetainedTables {
    /** Any further store of a table has all the columns of the others too. */
    private static final int NARROW_STORES = 2;

    private final Reads reads;
    /** By the table's number. A list is replaced and never changed, so that a walk can go on while stores go. */
    private final List<List<SharedRows>> stores;

    private final Set<SharedRows> all = new LinkedHashSet<>();

    RetainedTables(Reads reads, int tableCount) {
        this.reads = reads;
        this.stores = new ArrayList<>(Collections.nCopies(tableCount, List.of()));
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    List<SharedRows> all() {
        return List.copyOf(all);
    }

    List<SharedRows> of(Table table) {
        return stores.get(table.number());
    }

    /** The store for a scan. A caller's reads select all its columns, so it must be one that the caller may read. */
    SharedRows choose(ScanSpec spec, @Nullable Viewer viewer) {
        Table table = reads.catalog().table(spec.table());
        // A read may come after a change of its role's rules. Only that role's callers are reset when the change is
        // noticed.
        String realm = viewer == null
                ? ""
                : viewer.realmOf(table) + " as " + viewer.caller().role();
        List<SharedRows> existing = of(table).stream()
                .filter(rows -> rows.realm.equals(realm) && (viewer == null || viewer.mayRead(table, rows.columns)))
                .toList();
        return existing.stream()
                .filter(rows -> rows.suits(spec))
                .min(Comparator.comparing((SharedRows rows) -> !rows.has(spec))
                        .thenComparing(rows -> rows.columns.size()))
                .orElseGet(() -> {
                    Set<Integer> columns = new TreeSet<>(spec.columns());
                    if (existing.size() >= NARROW_STORES && !table.key().isEmpty()) {
                        existing.forEach(rows -> columns.addAll(rows.columns));
                    }
                    return open(table, List.copyOf(columns), realm);
                });
    }

    /** The store that a scan was saved in; null if it has not come back. */
    @Nullable
    SharedRows find(ScanSpec spec, long fingerprint) {
        return of(reads.catalog().table(spec.table())).stream()
                .filter(rows -> rows.saved.fingerprint == fingerprint && rows.suits(spec))
                .findFirst()
                .orElse(null);
    }

    SharedRows open(Table table, List<Integer> columns, String realm) {
        SharedRows rows = new SharedRows(reads, this, table, columns, realm);
        stores.set(
                table.number(),
                Stream.concat(of(table).stream(), Stream.of(rows)).toList());
        all.add(rows);
        return rows;
    }

    boolean contains(SharedRows rows) {
        return all.contains(rows);
    }

    void drop(SharedRows rows) {
        stores.set(
                rows.table.number(),
                of(rows.table).stream().filter(other -> !other.equals(rows)).toList());
        all.remove(rows);
        reads.retention().remove(rows);
        rows.close();
    }
}
