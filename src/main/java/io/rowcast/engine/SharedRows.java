package io.rowcast.engine;

import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.retain.RowStore;
import io.rowcast.internal.retain.ScanSpec;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store of a table's rows, with its scans and its reads. */
final class SharedRows {
    final Table table;
    final List<Integer> columns;
    /** Empty for the application's own rows; else the {@linkplain Viewer#realmOf policies} and the role that callers read them under. */
    final String realm;

    final RowStore store;
    final SavedRows saved;
    final MissingCells missing;
    final Set<ScanLoad> loads = new LinkedHashSet<>();

    /** Whether a change has contradicted its rows. */
    boolean outOfStep;
    /** Whether it is among those that the retention looks at next. */
    boolean touched;

    private final Reads reads;
    private final RetainedTables tables;
    private final RowLayout layout;
    private final Map<Object, SharedScan> scans = new LinkedHashMap<>();

    SharedRows(Reads reads, RetainedTables tables, Table table, List<Integer> columns, String realm) {
        this.reads = reads;
        this.realm = realm;
        this.tables = tables;
        this.table = table;
        this.columns = columns;
        this.layout = reads.layoutOf(table, columns);
        this.saved = new SavedRows(reads, this);
        this.store = new RowStore(table.definition(), columns, reads.retention().dataflow(), saved.keys);
        this.missing = new MissingCells(reads, this);
    }

    /** Who reads its rows for one of its users; null for the application. */
    @Nullable
    Viewer readerOf(RetainedResult user) {
        Viewer viewer = user.viewer();
        return viewer == null ? null : viewer.in(realm);
    }

    /** The cells of its columns, from a row that was read. Thread-safe. */
    @Nullable
    Object[] parse(@Nullable String[] texts) {
        // SQL has no row without cells.
        return columns.isEmpty() ? new Object[0] : layout.parse(texts);
    }

    /** The cells of its columns, from a whole row of the table. */
    @Nullable
    Object[] cellsOf(@Nullable Object[] row) {
        return columns.stream().map(column -> row[column]).toArray();
    }

    /** Whether it has the columns. Rows without a key are told apart by theirs, so it must have no others then. */
    boolean suits(ScanSpec spec) {
        return table.key().isEmpty() ? columns.equals(spec.columns()) : columns.containsAll(spec.columns());
    }

    boolean has(ScanSpec spec) {
        return scans.containsKey(spec.rows());
    }

    /** Those that may want a row that it holds. */
    Stream<SharedScan> scansWanting(RowKey key) {
        return scans.values().stream().filter(shared -> store.mayWant(shared.scan, key));
    }

    boolean isUnused() {
        return scans.isEmpty();
    }

    SharedScan claim(ScanSpec spec, RetainedPart user) {
        SharedScan shared = scans.computeIfAbsent(spec.rows(), same -> new SharedScan(this, spec));
        shared.users.add(user);
        return shared;
    }

    void remove(SharedScan shared) {
        reads.disinherit(this);
        scans.remove(shared.spec.rows());
        if (scans.isEmpty()) {
            tables.drop(this);
        } else {
            store.release(shared.scan);
            missing.update();
        }
    }

    List<RetainedResult> users() {
        return scans.values().stream()
                .flatMap(shared -> shared.results().stream())
                .distinct()
                .toList();
    }

    void apply(TableChange change) {
        if (!loads.isEmpty()) {
            loads.forEach(load -> load.take(change));
        }
        if (change.delta().isReset()) {
            List<RetainedResult> users = users();
            users.forEach(RetainedResult::beginTruncation);
            store.apply(change.delta());
            users.forEach(RetainedResult::endTruncation);
        } else {
            outOfStep = outOfStep || !store.apply(change.delta());
        }
    }

    void close() {
        store.close();
        missing.cancel();
        saved.close();
    }
}
