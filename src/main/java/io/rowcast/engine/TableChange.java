package io.rowcast.engine;

import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.queue.Codec;
import io.rowcast.internal.queue.QueueSpace;
import io.rowcast.internal.queue.SpillQueue;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.stage.HeapEstimate;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** A change of a table's row, while it waits for its commit or for a read. */
record TableChange(Table table, Delta delta, String position, long transactionId) {

    /** Nothing outlives the process, so the format has no version. */
    static SpillQueue<TableChange> queue(QueueSpace space, List<Table> tables) {
        return new SpillQueue<>(space, new Codec<>() {
            @Override
            public long weigh(TableChange change) {
                return HeapEstimate.of(change.delta);
            }

            @Override
            public void write(DataOutput out, TableChange change) throws IOException {
                out.writeInt(change.table.number());
                CellCodec.writeCell(out, change.delta.removed());
                CellCodec.writeCell(out, change.delta.added());
                out.writeUTF(change.position);
                out.writeLong(change.transactionId);
            }

            @Override
            public TableChange read(DataInput in) throws IOException {
                return new TableChange(
                        tables.get(in.readInt()),
                        new Delta((Object[]) CellCodec.readCell(in), (Object[]) CellCodec.readCell(in)),
                        in.readUTF(),
                        in.readLong());
            }
        });
    }
}
