package io.rowcast.spring.internal.delivery;

import io.rowcast.RowcastException;
import io.rowcast.engine.Fence;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Questions;
import io.rowcast.spring.internal.read.SharedCall;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Brings time to the engine in step with the change stream. A beat pairs the clock's instant with a fence that is taken
 * just after it, and takes effect before the first commit that passes that fence. So however far capture lags, what was
 * committed before the instant is in time, and what was committed after the fence is late. Thread-safe.
 */
final class Heartbeats {
    private static final Log LOG = LogFactory.getLog(Heartbeats.class);
    /** Polled, since a clock may jump. */
    private static final Duration LOOK_AT_CLOCK = Duration.ofMillis(100);

    private static final Duration AFTER_ERROR = Duration.ofSeconds(1);

    private final Clock clock;
    private final Turns turns;
    private final Lanes lanes;
    private final Ticker ticker;
    private final DatabaseAccess database;
    private final SharedCall<Boolean> nudges;
    private final SharedCall<Long> beats;
    private final PendingBeats pending = new PendingBeats();
    private final AtomicBoolean started = new AtomicBoolean();

    private volatile Instant lastBeat = Instant.EPOCH;
    /** Set from a beat that has failed until one succeeds. */
    private volatile @Nullable Deadline resting;
    // Only the ticker uses this.
    private Future<Long> polled = CompletableFuture.completedFuture(0L);

    Heartbeats(
            Clock clock, Turns turns, Lanes lanes, Ticker ticker, DatabaseAccess database, SharedCall<Boolean> nudges) {
        this.clock = clock;
        this.turns = turns;
        this.lanes = lanes;
        this.ticker = ticker;
        this.database = database;
        this.nudges = nudges;
        this.beats = new SharedCall<>("heartbeat", database.threads(), this::beat);
    }

    /** Until this is called, the clock is not read. */
    void start() {
        if (started.compareAndSet(false, true)) {
            ticker.every(LOOK_AT_CLOCK, this::poll);
        }
    }

    void stop() {
        beats.close();
    }

    /** Null while no subscription has needed the time. */
    @Nullable
    Instant now() {
        return started.get() ? clock.instant() : null;
    }

    /** The number of a beat that begins after this call, for {@link #hasTakenEffect}. */
    Future<Long> next() {
        return started.get() ? beats.next() : CompletableFuture.completedFuture(0L);
    }

    boolean hasTakenEffect(long beat) {
        return beat == 0 || turns.call(engine -> pending.isTaken(beat));
    }

    /** For the engine's turn, when all that ends before this position has been published. */
    void reach(SubscriptionEngine engine, String position) {
        Instant time = pending.takePassedBy(position);
        if (time != null) {
            engine.advanceTime(time, lanes);
        }
    }

    private void poll() {
        Deadline rest = resting;
        if (polled.isDone() && (rest == null || rest.hasPassed()) && !lanes.isOver()) {
            Instant deadline = turns.call(engine -> engine.nextDeadline(lastBeat));
            if (deadline != null && !clock.instant().isBefore(deadline)) {
                polled = beats.next();
            }
        }
    }

    private long beat() {
        try {
            Deadline patience = Deadline.after(database.settings().startTimeout());
            Instant time = clock.instant();
            Fence fence = database.questions().fence(patience);
            long number = turns.call(engine -> {
                lanes.requireCapture();
                long added = pending.add(time, fence);
                reach(engine, lanes.position());
                return added;
            });
            Waits.until(patience, nudges.next(), Questions::late);
            // Only now, so that a beat whose nudge has failed is made again.
            lastBeat = time;
            resting = null;
            return number;
        } catch (RuntimeException e) {
            if (resting == null && !lanes.isOver()) {
                LOG.warn("Windows neither close nor expire until a heartbeat succeeds: "
                        + (e instanceof RowcastException
                                ? e.getMessage()
                                : e.getClass().getName()));
            }
            resting = Deadline.after(AFTER_ERROR);
            throw e;
        }
    }
}
