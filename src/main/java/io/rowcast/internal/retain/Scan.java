package io.rowcast.internal.retain;

import io.rowcast.internal.vm.Doubt;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of a store that pass one filter. It holds none itself. */
public final class Scan extends Node {
    final ScanSpec spec;
    final RowFilter filter;

    /** Whether the store has all its rows, and gives it their changes. */
    boolean live;
    /** Whether its rows are saved. */
    boolean durable;

    private final RowStore store;

    Scan(RowStore store, ScanSpec spec) {
        super(store.form, List.of());
        this.store = store;
        this.spec = spec;
        this.filter = new RowFilter(spec);
        filter.scan = this;
    }

    public boolean isLive() {
        return live;
    }

    /** Of its rows. */
    public long bytes() {
        return charged;
    }

    /** Counts a row that may pass, and returns whether it surely does. */
    boolean take(long weight, @Nullable Doubt doubt, int sign) {
        charged += sign * weight;
        if (doubt != null) {
            count(doubt, sign);
        }
        return doubt == null;
    }

    /** Its store has counted its rows, when it became live. */
    @Override
    void fill() {}

    /** Its store has filled its round. */
    @Override
    void advance() {}

    @Override
    void forEachRow(Consumer<@Nullable Object[]> rows) {
        store.forEachCandidate(this, (row, doubt) -> {
            if (doubt == null) {
                rows.accept(row.cells);
            }
        });
    }
}
