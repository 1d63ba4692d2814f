package io.rowcast.spring.internal.delivery;

import io.rowcast.engine.Fence;
import io.rowcast.engine.OpenTransaction;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.TransactionSink;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Takes the source's transactions to the engine: a turn for each change, and one for the commit. */
@SuppressWarnings("CollectionUndefinedEquality") // A future is found by its identity.
final class Intake implements TransactionSink {

    /** Room can also come from another backlog, which tells nobody. */
    private static final Duration LOOK_FOR_ROOM = Duration.ofMillis(100);

    private final Turns turns;
    private final Lanes lanes;
    private final ReleaseOrder releases;
    private final ReadLoop reads;
    private final Heartbeats heartbeats;
    private final Map<CompletableFuture<Boolean>, Fence> awaited = new ConcurrentHashMap<>();
    private volatile @Nullable OpenTransaction open;
    private volatile boolean stopped;

    Intake(Turns turns, Lanes lanes, ReleaseOrder releases, ReadLoop reads, Heartbeats heartbeats) {
        this.turns = turns;
        this.lanes = lanes;
        this.releases = releases;
        this.reads = reads;
        this.heartbeats = heartbeats;
    }

    @Override
    public void change(RowChange change) throws InterruptedException {
        awaitRoom();
        turns.run(engine -> {
            if (!stopped) {
                opened(engine).add(change);
            }
        });
    }

    @Override
    public void commit(String position, long transactionId, Runnable release) {
        turns.run(engine -> {
            String broken = lanes.whyBroken();
            if (broken != null) {
                throw new CaptureException(broken);
            }
            if (!stopped) {
                publish(engine, position, transactionId, release);
            }
        });
    }

    @Override
    public void abort() {
        turns.run(engine -> discard());
    }

    @Override
    public void ended(String reason, String position) {
        lanes.captureEnded(reason, position);
        endWaits();
    }

    /** Done once a commit has passed the fence, or none will come. The caller must {@link #forget} it. */
    CompletableFuture<Boolean> passing(Fence fence) {
        CompletableFuture<Boolean> passed = new CompletableFuture<>();
        awaited.put(passed, fence);
        if (fence.isPassedBy(lanes.position())) {
            passed.complete(true);
        }
        return passed;
    }

    void forget(CompletableFuture<Boolean> passing) {
        awaited.remove(passing);
    }

    void stop() {
        stopped = true;
        abort();
        endWaits();
    }

    /** Only between transactions, because no new subscription gets its first read while one is open. */
    private void awaitRoom() throws InterruptedException {
        if (open == null) {
            for (PushedLane full = lanes.anyFull(); full != null && !stopped; full = lanes.anyFull()) {
                full.awaitRoom(LOOK_FOR_ROOM);
            }
        }
    }

    private void publish(SubscriptionEngine engine, String position, long transactionId, Runnable release) {
        ReleaseOrder.Ticket ticket = releases.open();
        boolean published = false;
        try {
            // Even an empty one, since it tells the engine how far the stream has come.
            OpenTransaction transaction = opened(engine);
            lanes.moveTo(position);
            lanes.holding(ticket, () -> {
                heartbeats.reach(engine, position);
                transaction.commit(position, transactionId, lanes);
            });
            reads.holdIfSettling(engine, ticket);
            published = true;
        } finally {
            ticket.seal(published ? release : null);
            discard();
        }
        awaited.forEach((passed, fence) -> {
            if (fence.isPassedBy(position)) {
                passed.complete(true);
            }
        });
    }

    private OpenTransaction opened(SubscriptionEngine engine) {
        if (open == null) {
            open = engine.begin();
        }
        return open;
    }

    private void discard() {
        OpenTransaction discarded = open;
        open = null;
        if (discarded != null) {
            discarded.close();
        }
    }

    private void endWaits() {
        awaited.keySet().forEach(passed -> passed.complete(false));
    }
}
