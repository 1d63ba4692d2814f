package io.rowcast.internal.queue;

import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectCodec;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.HeapEstimate;
import io.rowcast.internal.stage.Net;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The transactions' effects on one result that arrive while its snapshot is being read. */
public final class HeldChanges implements AutoCloseable {
    private final SpillQueue<Item> items;
    private boolean overflowed;

    public HeldChanges(QueueSpace space, ResultShape shape) {
        this.items = new SpillQueue<>(space, new ItemCodec(shape));
    }

    /** Takes one transaction's effects. */
    public EffectSink hold(String position, long transactionId) {
        return new EffectSink() {
            private final List<Effect> pending = new ArrayList<>();

            @Override
            public void take(Effect effect) {
                if (pending.size() == Item.MAX_EFFECTS) {
                    store(false);
                }
                pending.add(effect);
            }

            @Override
            public void end() {
                if (!pending.isEmpty()) {
                    store(true);
                }
            }

            private void store(boolean last) {
                add(new Item(position, transactionId, Net.of(pending.get(0).shape(), pending), last));
                pending.clear();
            }
        };
    }

    /** Whether some were lost for lack of room. */
    public boolean hasOverflowed() {
        return overflowed;
    }

    /** Gives each transaction's effects, in order, to the sink that is made for it. */
    public void replay(SinkFactory sinks) {
        EffectSink sink = null;
        for (Item item = items.poll(); item != null; item = items.poll()) {
            sink = sink == null ? sinks.open(item.position, item.transactionId) : sink;
            item.net.stream().forEach(sink::take);
            if (item.last) {
                sink.end();
                sink = null;
            }
        }
    }

    @Override
    public void close() {
        items.close();
    }

    /** A disk that fails here costs only this snapshot, and not the transaction that is being published. */
    private void add(Item item) {
        overflowed = overflowed || !items.offer(item);
    }

    /** Makes the sink for one transaction. */
    public interface SinkFactory {
        EffectSink open(String position, long transactionId);
    }

    private record Item(String position, long transactionId, Net net, boolean last) {
        static final int MAX_EFFECTS = 128;
    }

    private record ItemCodec(ResultShape shape) implements Codec<Item> {
        @Override
        public long weigh(Item item) {
            return HeapEstimate.of(item.net);
        }

        @Override
        public void write(DataOutput out, Item item) throws IOException {
            CellCodec.writeText(out, item.position);
            out.writeLong(item.transactionId);
            EffectCodec.writeNet(out, item.net);
            out.writeBoolean(item.last);
        }

        @Override
        public Item read(DataInput in) throws IOException {
            return new Item(CellCodec.readText(in), in.readLong(), EffectCodec.readNet(in, shape), in.readBoolean());
        }
    }
}
