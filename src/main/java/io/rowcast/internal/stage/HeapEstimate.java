package io.rowcast.internal.stage;

import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.type.Cells;
import org.jspecify.annotations.Nullable;

/** Rough sizes in bytes, on the high side, by which the stage and the queues decide to spill. */
public final class HeapEstimate {

    /** An entry, with its share of the arrays that group entries. */
    static final int ENTRY = 64;

    private static final int OBJECT = 48;

    private HeapEstimate() {}

    public static long of(Delta delta) {
        return 4 * OBJECT + ofCells(delta.removed()) + ofCells(delta.added());
    }

    /** A row, with the objects that wrap it or find it. */
    public static long ofRow(@Nullable Object[] cells) {
        return 2 * OBJECT + ofCells(cells);
    }

    public static long of(Net net) {
        long bytes = 3 * OBJECT;
        for (int i = 0; i < net.size(); i++) {
            Effect effect = net.get(i);
            long row = effect.row == null ? 0 : ofRow(effect.row.cells());
            if (effect instanceof Recount) {
                bytes += 2 * row;
            } else {
                @Nullable Object[] previous = effect.previous();
                bytes += row + (previous == null ? 0 : ofRow(previous));
            }
        }
        return bytes;
    }

    private static long ofCells(@Nullable Object @Nullable [] cells) {
        long bytes = 0;
        for (int i = 0; cells != null && i < cells.length; i++) {
            bytes += Cells.weigh(cells[i]);
        }
        return bytes;
    }
}
