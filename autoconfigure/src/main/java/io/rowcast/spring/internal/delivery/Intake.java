package io.rowcast.spring.internal.delivery;

import io.rowcast.engine.Fence;
import io.rowcast.engine.OpenTransaction;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.TransactionSink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the source's transactions to the engine: a turn for each change, and one for the commit. */
@SuppressWarnings("CollectionUndefinedEquality") // A future is found by its identity.
final class Intake implements TransactionSink {

    /** So that a stop is noticed. */
    private static final Duration LOOK_FOR_ROOM = Duration.ofMillis(100);

    private final Turns turns;
    private final Lanes lanes;

    private final Heartbeats heartbeats;
    private final Telemetry telemetry;
    private final Map<CompletableFuture<Boolean>, Fence> awaited = new ConcurrentHashMap<>();
    private final List<Consumer<SubscriptionEngine>> afterTransaction = new ArrayList<>();
    private volatile @Nullable OpenTransaction open;
    private volatile boolean stopped;
    private long openChanges;

    Intake(Turns turns, Lanes lanes, Heartbeats heartbeats, Telemetry telemetry) {
        this.turns = turns;
        this.lanes = lanes;

        this.heartbeats = heartbeats;
        this.telemetry = telemetry;
    }

    @Override
    public void change(RowChange change) throws InterruptedException {
        awaitRoom();
        turns.run(engine -> {
            if (!stopped) {
                opened(engine).add(change);
                openChanges++;
            }
        });
    }

    @Override
    public void commit(String position, long transactionId, Runnable release) {
        turns.run(engine -> {
            DurableSide durable = lanes.durable();
            String broken = durable == null ? null : durable.whyBroken();
            if (broken != null) {
                throw new CaptureException(broken);
            }
            try {
                if (!stopped && Positions.isAfter(position, lanes.position())) {
                    publish(engine, position, transactionId, release);
                }
            } finally {
                discard();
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

    /** Whether a transaction is. For the engine's turn. */
    boolean isOpen() {
        return open != null;
    }

    void forget(CompletableFuture<Boolean> passing) {
        awaited.remove(passing);
    }

    /** For the engine's turn: runs the step now, or in the turn that ends the open transaction. It must not throw. */
    void betweenTransactions(SubscriptionEngine engine, Consumer<SubscriptionEngine> step) {
        if (open == null) {
            step.accept(engine);
        } else {
            afterTransaction.add(step);
        }
    }

    void stop() {
        stopped = true;
        abort();
        endWaits();
    }

    /** Only between transactions, because no new subscription gets its first read while one is open. */
    private void awaitRoom() throws InterruptedException {
        DurableSide durable = lanes.durable();
        while (open == null && durable != null && durable.isFull() && !stopped) {
            durable.awaitRoom(LOOK_FOR_ROOM);
        }
    }

    private void publish(SubscriptionEngine engine, String position, long transactionId, Runnable release) {
        DurableSide durable = lanes.durable();

        try {
            // Even an empty one, since it tells the engine how far the stream has come.
            OpenTransaction transaction = opened(engine);
            lanes.moveTo(position);
            heartbeats.reach(engine, position);
            transaction.commit(position, transactionId, lanes);
        } catch (RuntimeException | Error e) {
            if (durable != null) {
                durable.spoil("the transaction at " + position + " could not be published ("
                        + FailureReporter.describe(e) + ")");
            }
            throw e;
        }
        telemetry.captured(openChanges);
        if (durable == null) {
            release.run();
        } else {
            durable.committed(position, release);
        }
        awaited.forEach((passed, fence) -> {
            if (fence.isPassedBy(position)) {
                passed.complete(true);
            }
        });
    }

    private void discard() {
        OpenTransaction discarded = open;
        open = null;
        openChanges = 0;
        if (discarded != null) {
            discarded.close();
        }
        afterTransaction.forEach(turns::defer);
        afterTransaction.clear();
    }

    private OpenTransaction opened(SubscriptionEngine engine) {
        if (open == null) {
            open = engine.begin();
        }
        return open;
    }

    private void endWaits() {
        awaited.keySet().forEach(passed -> passed.complete(false));
    }
}
