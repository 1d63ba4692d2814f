package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.TransactionSink;
import java.time.Duration;

/** One shard at work, from its load until it is given up. */
public final class ShardRun {
    private final Hub hub;
    private final ShardHubs running;

    ShardRun(Hub hub, ShardHubs running) {
        this.hub = hub;
        this.running = running;
    }

    public TransactionSink sink() {
        return hub.sink();
    }

    /** Stores what it has, if it can by the deadline. */
    public void stop(Deadline deadline) {
        running.remove(hub);
        hub.stop(Duration.ofMillis(deadline.remainingMillis()));
    }
}
