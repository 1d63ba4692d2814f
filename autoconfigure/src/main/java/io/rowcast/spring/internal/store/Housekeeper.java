package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StoreException.Kind;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Merges shards and sweeps deleted subscriptions away, on one thread. It starts with the first commit, so that a store
 * which fails to load stays as it is.
 */
final class Housekeeper {

    private static final Log LOG = LogFactory.getLog(Housekeeper.class);
    private static final int DUE_DELTAS = 256;
    private static final long DUE_BYTES = 1 << 20;
    private static final long LOOK_MILLIS = 1000;
    private static final long LEAST_REWRITE_PAUSE = TimeUnit.MINUTES.toNanos(1);

    private final ShardContents contents;
    private final Sweeper sweeper;
    private final Threads threads;
    private final int firstShard;
    private final Growth pending;

    /** When each shard may next be rewritten only to get rid of what a removed prefix covers. */
    private final long[] nextRewrite;

    private @Nullable Thread thread;
    private boolean closed;
    private boolean failing;
    private volatile @Nullable StoreException damage;

    Housekeeper(ShardContents contents, Sweeper sweeper, Span span, Threads threads) {
        this.contents = contents;
        this.sweeper = sweeper;
        this.threads = threads;
        this.firstShard = span.first();
        this.pending = new Growth(span.count());
        this.nextRewrite = new long[span.count()];
        // What the last owner left is not known.
        Arrays.fill(pending.deltas, DUE_DELTAS);
        pending.removals = true;
        Arrays.fill(nextRewrite, System.nanoTime() + LEAST_REWRITE_PAUSE);
    }

    /** Going on would only put off the refusal until the next start. */
    void requireNoDamage() {
        StoreException found = damage;
        if (found != null) {
            throw new StoreException(found.kind(), String.valueOf(found.getMessage()), found);
        }
    }

    synchronized void committed(Growth growth) {
        pending.add(growth);
        if (thread == null && !closed) {
            thread = threads.named("store").newThread(this::run);
            thread.start();
        }
    }

    private void run() {
        boolean more = false;
        while (pause(more) && damage == null) {
            more = false;
            for (int shard = 0; shard < nextRewrite.length; shard++) {
                int which = shard;
                more |= attempt(() -> merge(which));
            }
            more |= attempt(this::sweep);
        }
    }

    private synchronized boolean pause(boolean skip) {
        long end = System.nanoTime() + (skip ? 0 : TimeUnit.MILLISECONDS.toNanos(LOOK_MILLIS));
        try {
            while (!closed && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        return !closed;
    }

    private boolean attempt(BooleanSupplier step) {
        try {
            return damage == null && !isClosed() && step.getAsBoolean();
        } catch (RuntimeException e) {
            Kind kind = e instanceof StoreException known ? known.kind() : Kind.UNAVAILABLE;
            if (kind == Kind.UNUSABLE) {
                damage = (StoreException) e;
                LOG.error(e.getMessage());
            } else if (kind == Kind.UNAVAILABLE && !failing && !isClosed()) {
                LOG.warn("The store could not be tidied, which will be tried again. " + e.getMessage());
            }
            LOG.debug("Tidying the store failed", e);
            failing = true;
            return false;
        }
    }

    /** One step for each shard in turn, so that none has to wait for all of another's. True if there may be more. */
    private boolean merge(int shard) {
        long start = System.nanoTime();
        boolean whole;
        long deltas;
        long bytes;
        synchronized (this) {
            whole = pending.removedPrefix[shard] && start - nextRewrite[shard] >= 0;
            deltas = pending.deltas[shard];
            bytes = pending.bytes[shard];
        }
        if (!whole && deltas < DUE_DELTAS && bytes < DUE_BYTES) {
            return false;
        }
        boolean more = contents.merge(firstShard + shard, whole);
        failing = false;
        if (!more) {
            synchronized (this) {
                pending.deltas[shard] -= deltas;
                pending.bytes[shard] -= bytes;
                pending.removedPrefix[shard] &= !whole;
            }
            if (whole) {
                long end = System.nanoTime();
                nextRewrite[shard] = end + LEAST_REWRITE_PAUSE + 1000 * (end - start);
            }
        }
        return more;
    }

    private boolean sweep() {
        synchronized (this) {
            if (!pending.removals) {
                return false;
            }
            pending.removals = false;
        }
        Sweeper.Outcome outcome = Sweeper.Outcome.BLOCKED;
        try {
            outcome = sweeper.sweepSome();
            return outcome == Sweeper.Outcome.MORE;
        } finally {
            synchronized (this) {
                pending.removals |= outcome != Sweeper.Outcome.DONE;
            }
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    /** Without an interrupt, on which H2 would close its file. */
    synchronized void stop() {
        closed = true;
        notifyAll();
    }

    void awaitStop(Duration timeout) {
        Thread running;
        synchronized (this) {
            running = thread;
        }
        if (running != null) {
            Deadline.after(timeout).join(running);
        }
    }
}
