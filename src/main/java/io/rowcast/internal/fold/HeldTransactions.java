package io.rowcast.internal.fold;

import io.rowcast.internal.queue.Codec;
import io.rowcast.internal.queue.QueueSpace;
import io.rowcast.internal.queue.SpillQueue;
import io.rowcast.internal.result.CellCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The changes to one fold that arrive while it is being read. */
public final class HeldTransactions implements AutoCloseable {

    private final SpillQueue<Item> items;
    private boolean overflowed;

    public HeldTransactions(QueueSpace space, Fold fold) {
        this.items = new SpillQueue<>(space, new ItemCodec(fold));
    }

    /** A disk that fails here costs only this read, and not the transaction that is being published. */
    public void hold(Item item) {
        overflowed = overflowed || !items.offer(item);
    }

    /** Whether some were lost for lack of room. */
    public boolean hasOverflowed() {
        return overflowed;
    }

    /** The oldest; null if none is left. */
    public @Nullable Item poll() {
        return items.poll();
    }

    @Override
    public void close() {
        items.close();
    }

    /** One transaction. */
    public record Item(String position, long transactionId, Changes changes) {}

    private record ItemCodec(Fold fold) implements Codec<Item> {

        @Override
        public long weigh(Item item) {
            return item.changes.weigh();
        }

        @Override
        public void write(DataOutput out, Item item) throws IOException {
            CellCodec.writeText(out, item.position);
            out.writeLong(item.transactionId);
            item.changes.write(out);
        }

        @Override
        public Item read(DataInput in) throws IOException {
            Item item = new Item(CellCodec.readText(in), in.readLong(), fold.newChanges());
            item.changes.read(in);
            return item;
        }
    }
}
