package io.rowcast.benchmarks.retain;

import io.rowcast.Change;
import io.rowcast.Row;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A result whose rows all differ, as 64-bit digests, so that holding a million gives the collector no work. */
final class RowSet {

    private final LongOpenHashSet digests = new LongOpenHashSet();

    void add(int width, IntFunction<@Nullable Object> cells) {
        if (!digests.add(digest(width, cells))) {
            throw new IllegalStateException("A row enters a result that has it");
        }
    }

    /** Strictly: a row that leaves or changes must be the one that is held. */
    void fold(Change<Row> change) {
        Row row = change.row();
        if (row == null) {
            digests.clear();
            return;
        }
        Row left = change.kind() == Change.Kind.DELETED ? row : change.previous();
        if (left != null && !digests.remove(digest(left.columns().size(), left::get))) {
            throw new IllegalStateException("The result lacks the old row of " + change);
        }
        if (change.kind() != Change.Kind.DELETED) {
            add(row.columns().size(), row::get);
        }
    }

    void requireSame(RowSet database, String sql) {
        if (!digests.equals(database.digests)) {
            throw new IllegalStateException("Rowcast's " + digests.size() + " rows are not the database's "
                    + database.digests.size() + " for " + sql);
        }
    }

    private static long digest(int width, IntFunction<@Nullable Object> cells) {
        long digest = 0;
        for (int i = 0; i < width; i++) {
            digest = HashCommon.murmurHash3(digest + Objects.hashCode(cells.apply(i)) + 1);
        }
        return digest;
    }
}
