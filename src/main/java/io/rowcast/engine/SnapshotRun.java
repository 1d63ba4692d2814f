package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.internal.queue.SpooledSnapshot;
import io.rowcast.internal.stage.Net;
import io.rowcast.internal.stage.NetBatch;
import io.rowcast.internal.stage.ReadOrigin;
import java.util.function.Consumer;

/** One subscriber's view of a snapshot that others may share. */
final class SnapshotRun implements BatchRun {
    private final Subscriber subscription;
    private final SpooledSnapshot.Reader reader;
    private final long firstSequence;
    private final String position;
    private final ReadOrigin origin;
    private int part;

    SnapshotRun(
            Subscriber subscription,
            SpooledSnapshot.Reader reader,
            long firstSequence,
            String position,
            ReadOrigin origin) {
        this.subscription = subscription;
        this.reader = reader;
        this.firstSequence = firstSequence;
        this.position = position;
        this.origin = origin;
    }

    @Override
    public long remaining() {
        return reader.remaining();
    }

    @Override
    public boolean hasNext() {
        return remaining() > 0;
    }

    @Override
    public ChangeBatch<Row> next() {
        Net net = reader.next();
        NetBatch batch = new NetBatch(subscription, firstSequence + part, position, net, part, !hasNext(), origin);
        part++;
        return batch;
    }

    /** A listener that takes the batches one by one may end or suspend the subscription in between. */
    @Override
    public void forEachRemaining(Consumer<? super ChangeBatch<Row>> action) {
        while (hasNext() && subscription.isListening()) {
            action.accept(next());
        }
    }

    @Override
    public void close() {
        reader.close();
    }
}
