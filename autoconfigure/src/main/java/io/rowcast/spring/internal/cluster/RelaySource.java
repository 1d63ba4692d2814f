package io.rowcast.spring.internal.cluster;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The follower's thread: reads the relay, and watches for the lease. It runs from before there is a sink. */
final class RelaySource implements ChangeSource {

    private static final Log LOG = LogFactory.getLog(RelaySource.class);

    private static final Duration BEAT = Duration.ofSeconds(1);
    private static final Duration IDLE_PAUSE = Duration.ofMillis(100);

    /** For a second after it has found a row, or made a request. */
    private static final Duration BUSY_PAUSE = Duration.ofMillis(10);

    /** How long a takeover is put off for reading what the last holder has left. */
    private static final Duration CATCHING_UP = Duration.ofSeconds(2);

    private final Lease lease;
    private final RelayReader reader;
    private final Thread thread = new Thread(this::run, "rowcast-relay");

    /** Why the follower has to start again. */
    private final CompletableFuture<Discontinuity> restart = new CompletableFuture<>();

    private volatile @Nullable TransactionSink sink;
    private volatile @Nullable String outage;
    private volatile @Nullable String failure;
    private volatile boolean stopped;

    private Deadline nextBeat = Deadline.after(Duration.ZERO);
    private Deadline busy = Deadline.after(Duration.ZERO);

    RelaySource(Lease lease, RelayReader reader) {
        this.lease = lease;
        this.reader = reader;
    }

    void begin() {
        // Not a daemon: an application that only listens stays alive until its context is closed.
        thread.setDaemon(false);
        thread.start();
    }

    CompletableFuture<Discontinuity> restart() {
        return restart;
    }

    void feed(TransactionSink newSink) {
        sink = newSink;
        reader.feed(newSink);
        wake();
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    /** Why no answer will come; null if one may. */
    @Nullable
    String whyOver() {
        if (restart.isDone()) {
            return restart.join().reason();
        }
        return stopped ? "Rowcast has stopped" : failure;
    }

    @Nullable
    String outage() {
        return outage;
    }

    @Override
    public void start(Deadline deadline) {
        String reason = failure;
        if (reason != null) {
            throw new CaptureException(reason);
        }
    }

    @Override
    public CaptureState state() {
        if (failure != null) {
            return CaptureState.FAILED;
        }
        return outage == null ? CaptureState.CAPTURING : CaptureState.RECONNECTING;
    }

    @Override
    public void stopFeeding() {
        stopped = true;
        wake();
    }

    @Override
    public void close(Deadline deadline) {
        stopFeeding();
        if (outage == null) {
            deadline.join(thread);
        }
    }

    private void run() {
        try {
            while (!stopped && lease.term() == 0 && !restart.isDone()) {
                // One that takes no rows need not keep up with each.
                if (!round() || !reader.isDemanded()) {
                    LockSupport.parkNanos((busy.hasPassed() ? IDLE_PAUSE : BUSY_PAUSE).toNanos());
                }
            }
            // The store is no further than the relay's end, so from there the subscriptions miss nothing.
            Deadline patience = Deadline.after(CATCHING_UP);
            while (!stopped && !restart.isDone() && reader.isFlowing() && !patience.hasPassed() && round()) {
                LOG.trace("The relay has more of the last holder's");
            }
            if (!stopped) {
                restart.complete(
                        new Discontinuity(Discontinuity.Kind.HANDED_OVER, "this instance now holds the lease"));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Says whether there may be more at once. */
    private boolean round() throws InterruptedException {
        try {
            return failure == null && step();
        } catch (StoreException e) {
            if (outage == null && !stopped) {
                LOG.warn("The relay cannot be read, and is tried again: " + e.getMessage());
            }
            outage = String.valueOf(e.getMessage());
        } catch (Discontinuity found) {
            restart.complete(ownLoss(found));
        } catch (RuntimeException | Error e) {
            fail(e);
        }
        return false;
    }

    private boolean step() throws InterruptedException {
        boolean asks = reader.isBeatDue() || !reader.joined().isDone();
        if (reader.isBeatDue() || nextBeat.hasPassed()) {
            reader.beat();
            nextBeat = Deadline.after(BEAT);
        }
        boolean found = reader.read(() -> stopped);
        if (asks || (found && reader.isFlowing())) {
            busy = Deadline.after(BEAT);
        }
        outage = null;
        return found;
    }

    /** Capture has lost nothing by it, and must not be told so: it would drop the slot if this instance took over. */
    private Discontinuity ownLoss(Discontinuity found) {
        if (found.kind() != Discontinuity.Kind.LOST) {
            return found;
        }
        if (reader.isFlowing()) {
            LOG.error("There is a gap in the relayed changes: " + found.reason()
                    + ". This instance's session-bound subscriptions are reset.");
        }
        return new Discontinuity(Discontinuity.Kind.KEPT, found.reason());
    }

    private void fail(Throwable cause) {
        if (stopped) {
            return;
        }
        String message =
                "Capture has stopped on this instance, which gets no later change until it restarts or takes over."
                        + " Cause: "
                        + (cause instanceof CaptureException
                                ? cause.getMessage()
                                : cause.getClass().getName());
        failure = message;
        LOG.error(message, cause instanceof CaptureException ? null : cause);
        TransactionSink target = sink;
        if (target != null) {
            target.abort();
            target.ended(message, reader.position());
        }
    }
}
