package io.rowcast.spring.internal.delivery;

import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The only way to the engine, for one thread at a time. A turn never waits for a consumer, the database or a queue. It may
 * take a lane's monitor, so nobody who holds one may ask for a turn.
 */
public final class Turns {

    private final SubscriptionEngine engine;
    // Fair, so that a large transaction's changes do not keep a subscriber or a read waiting.
    private final ReentrantLock lock = new ReentrantLock(true);
    private final Deque<Consumer<SubscriptionEngine>> deferred = new ArrayDeque<>();
    private Consumer<SubscriptionEngine> closing = unused -> {};

    Turns(SubscriptionEngine engine) {
        this.engine = engine;
    }

    /** Sets the last step of every turn. */
    void endEachWith(Consumer<SubscriptionEngine> step) {
        run(unused -> closing = step);
    }

    public void run(Consumer<SubscriptionEngine> turn) {
        call(own -> {
            turn.accept(own);
            return own;
        });
    }

    public <T> T call(Function<SubscriptionEngine, T> turn) {
        lock.lock();
        try {
            return turn.apply(engine);
        } finally {
            try {
                while (!deferred.isEmpty()) {
                    deferred.remove().accept(engine);
                }
                closing.accept(engine);
            } finally {
                lock.unlock();
            }
        }
    }

    /** Whether a turn could be had by the deadline. Only the commit of a large transaction takes long. */
    boolean isFreeBy(Deadline deadline) throws InterruptedException {
        boolean free = lock.tryLock(deadline.remainingMillis(), TimeUnit.MILLISECONDS);
        if (free) {
            lock.unlock();
        }
        return free;
    }

    /** For the engine's callbacks, which must not call it: runs the step later in the same turn. */
    public void defer(Consumer<SubscriptionEngine> step) {
        deferred.add(step);
    }
}
