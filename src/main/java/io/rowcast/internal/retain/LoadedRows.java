package io.rowcast.internal.retain;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.index.Hits;
import io.rowcast.internal.queue.Allowance;
import io.rowcast.internal.queue.Room;
import io.rowcast.internal.vm.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a read has found for one scan, until the changes have caught up with that read and a store can take them. */
public final class LoadedRows extends RowSet implements AutoCloseable {
    private final RowFilter filter;
    private final Frame frame = new Frame();
    private final Hits hits = new Hits();
    private final Room room;

    /** The rows count in that heap until it is closed. */
    public LoadedRows(ScanSpec spec, List<Integer> columns, Allowance heap) {
        super(spec.table(), columns);
        this.filter = new RowFilter(spec);
        this.room = new Room(heap);
    }

    /**
     * Takes a row that was read, on any one thread.
     *
     * @param cells one for each of its columns
     * @throws RowcastException if another row has its key
     */
    public void add(@Nullable Object[] cells) {
        @Nullable Object[] row = rowOf(cells);
        room.correct(Weights.ofRow(row));
        if (!rows.add(new Held(row))) {
            throw ErrorCode.OUT_OF_STEP.exception("two rows that were read have the same primary key");
        }
    }

    public long bytes() {
        return room.taken();
    }

    @Override
    public void close() {
        room.close();
    }

    @Override
    public boolean concerns(@Nullable Object[] row) {
        return filter.mayPass(row, frame, hits);
    }

    @Override
    void replace(@Nullable Held old, @Nullable Object @Nullable [] row) {
        if (old != null) {
            rows.remove(old);
            room.correct(-Weights.ofRow(old.cells));
        }
        if (row != null && concerns(row)) {
            rows.add(new Held(row));
            room.correct(Weights.ofRow(row));
        }
    }
}
