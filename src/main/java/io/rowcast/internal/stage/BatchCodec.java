package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowLayout;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One subscription's batches as bytes. Only the codec that wrote a batch can read it, since it keeps the shapes. */
public final class BatchCodec {
    private static final List<Change.Cause> CAUSES = List.of(Change.Cause.values());

    /** A subscription has one shape for each tier that it has been in. */
    private final List<ResultShape> shapes = new ArrayList<>(1);

    public static long weigh(ChangeBatch<Row> batch) {
        return HeapEstimate.of(plain(batch).net);
    }

    public static RowLayout layoutOf(ChangeBatch<Row> batch) {
        return plain(batch).net.shape.layout();
    }

    public void write(DataOutput out, ChangeBatch<Row> batch) throws IOException {
        NetBatch plain = plain(batch);
        if (!shapes.contains(plain.net.shape)) {
            shapes.add(plain.net.shape);
        }
        CellCodec.writeText(out, batch.subscription());
        out.writeLong(batch.sequence());
        CellCodec.writeText(out, batch.position());
        out.writeInt(shapes.indexOf(plain.net.shape));
        EffectCodec.writeNet(out, plain.net);
        out.writeInt(plain.part);
        out.writeBoolean(batch.complete());
        ReadOrigin origin = plain.origin;
        out.writeBoolean(origin != null);
        if (origin != null) {
            CellCodec.writeText(out, origin.stamp());
            out.writeByte(CAUSES.indexOf(origin.ofReset()));
            out.writeByte(CAUSES.indexOf(origin.ofRows()));
        }
    }

    public ChangeBatch<Row> read(DataInput in) throws IOException {
        String subscription = CellCodec.readText(in);
        return new NetBatch(
                () -> subscription,
                in.readLong(),
                CellCodec.readText(in),
                EffectCodec.readNet(in, shapes.get(in.readInt())),
                in.readInt(),
                in.readBoolean(),
                in.readBoolean()
                        ? new ReadOrigin(CellCodec.readText(in), CAUSES.get(in.readByte()), CAUSES.get(in.readByte()))
                        : null);
    }

    private static NetBatch plain(ChangeBatch<Row> batch) {
        if (batch instanceof NetBatch plain) {
            return plain;
        }
        throw new IllegalArgumentException("Only a batch that an engine made can be queued");
    }
}
