package io.rowcast.engine;

import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.type.Cells;
import org.jspecify.annotations.Nullable;

/** One insert, update, delete or truncation, made by a {@link Table}. Immutable. */
public final class RowChange {

    /** Stands for a cell that the source did not send. It is not NULL: nothing is known about it. */
    public static final Object MISSING = Cells.MISSING;

    private final Table table;
    private final Delta delta;

    RowChange(Table table, @Nullable Object @Nullable [] removed, @Nullable Object @Nullable [] added) {
        this.table = table;
        this.delta = new Delta(removed, added);
    }

    /** The table that made it. */
    public Table table() {
        return table;
    }

    /** Names the operation and the table, and no value. */
    @Override
    public String toString() {
        if (delta.removed() == null) {
            return (delta.added() == null ? "TRUNCATE " : "INSERT ") + table;
        }
        return (delta.added() == null ? "DELETE " : "UPDATE ") + table;
    }

    Delta delta() {
        return delta;
    }
}
