package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.TransactionSink;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Feeds an instance's session-bound subscriptions. It has a reader to itself, so that no shard's backlog delays them. */
final class InstanceSource implements ChangeSource {
    private final Following following;
    private final Inflow inflow;
    private final TransactionSink sink;
    private final Consumer<Discontinuity> broken;
    private volatile @Nullable TopicReader reader;
    private volatile boolean failed;
    private volatile boolean stopping;

    InstanceSource(Following following, Inflow inflow, TransactionSink sink, Consumer<Discontinuity> broken) {
        this.following = following;
        this.inflow = inflow;
        this.sink = sink;
        this.broken = broken;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Asking for a restart does not fail.
    public void start(Deadline deadline) {
        TopicReader made = following.newReader();
        reader = made;
        inflow.open(made, sink, this::ended);
        following.over().thenAccept(this::ended);
    }

    @Override
    public CaptureState state() {
        if (failed) {
            return CaptureState.FAILED;
        }
        return following.isTroubled() ? CaptureState.RECONNECTING : CaptureState.CAPTURING;
    }

    @Override
    public void stopFeeding() {
        stopping = true;
        inflow.close();
        following.leave();
    }

    @Override
    public void close(Deadline deadline) {
        stopFeeding();
        TopicReader open = reader;
        if (open != null) {
            open.close(deadline);
        }
        following.close(deadline);
    }

    private void ended(RuntimeException cause) {
        if (!(cause instanceof Discontinuity found)) {
            failed = true;
        } else if (!stopping) {
            broken.accept(found);
        }
    }
}
