package io.rowcast.spring.internal.source;

import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes row changes from rows that were logged under another schema, whose cells may be unknown or not fit their columns. */
@SuppressWarnings("ReferenceEquality") // The markers are compared by identity.
public final class LenientRows {

    /** A cell whose value is not known. Unlike a {@linkplain RowChange#MISSING missing} one, it may have changed. */
    public static final Object UNKNOWN = new Object();

    private LenientRows() {}

    /**
     * An update with an unknown cell makes two changes, which the engine nets.
     *
     * @param before null for an insert, or for an update of which only the key is known to be unchanged
     * @param after null for a delete
     * @throws RowcastException if a cell does not fit
     */
    public static List<RowChange> changes(
            Table table, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, boolean update) {
        @Nullable Object[] old = before == null ? null : known(before);
        if (after == null) {
            return List.of(table.delete(Objects.requireNonNull(old)));
        }
        @Nullable Object[] now = known(after);
        if (!update || now == after) {
            return List.of(update ? table.update(old, now) : table.insert(now));
        }
        List<Column> columns = table.columns();
        @Nullable Object[] removed = old == null ? new Object[now.length] : old;
        for (int i = 0; i < now.length; i++) {
            if (old == null) {
                removed[i] = table.key().contains(columns.get(i)) ? now[i] : RowChange.MISSING;
            } else if (after[i] == RowChange.MISSING && !columns.get(i).generated()) {
                now[i] = old[i];
            }
        }
        return List.of(table.delete(removed), table.insert(now));
    }

    /** Makes each cell unknown that does not fit its column. */
    public static void forgetMisfits(Table table, @Nullable Object @Nullable [] row) {
        for (int i = 0; row != null && i < row.length; i++) {
            @Nullable Object[] alone = new Object[row.length];
            Arrays.fill(alone, RowChange.MISSING);
            alone[i] = row[i] == UNKNOWN ? RowChange.MISSING : row[i];
            try {
                table.insert(alone);
            } catch (RowcastException misfit) {
                row[i] = UNKNOWN;
            }
        }
    }

    /** The same array if it has no unknown cell. */
    private static @Nullable Object[] known(@Nullable Object[] row) {
        @Nullable Object[] known = row;
        for (int i = 0; i < row.length; i++) {
            if (row[i] == UNKNOWN) {
                known = known == row ? row.clone() : known;
                known[i] = RowChange.MISSING;
            }
        }
        return known;
    }
}
