package io.rowcast.spring.internal.delivery;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.RowcastException;
import io.rowcast.engine.Fence;
import io.rowcast.engine.Read;
import io.rowcast.engine.Registration;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.internal.bridge.Nudge;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.ReadSettings;
import io.rowcast.spring.internal.read.Readers;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Runs the reads that the engine asks for. It takes one only when a thread is free, so that all who arrive meanwhile can
 * share it. Its state belongs to the engine's turn.
 */
final class ReadLoop {

    private static final Log LOG = LogFactory.getLog(ReadLoop.class);

    private static final Duration AFTER_REFUSAL = Duration.ofMillis(10);
    private static final Duration MOST_AFTER_REFUSAL = Duration.ofSeconds(1);
    private static final Duration AFTER_ERROR = Duration.ofMillis(100);
    private static final Duration MOST_AFTER_ERROR = Duration.ofSeconds(5);

    /** The attempts that come before the pause after a refusal is at its longest. */
    private static final int QUICK_ATTEMPTS = 6;

    private final Turns turns;
    private final Lanes lanes;
    private final Heartbeats heartbeats;
    private final Readers readers;
    private final Nudge nudge;
    private final EarlyWaits earlyWaits;
    private final ReadSettings settings;
    private final Ticker ticker;
    private final ThreadPoolExecutor pool;
    private final long quietAttempts;
    private final Set<Read> resting = new HashSet<>();
    private int running;
    private boolean stopped;

    ReadLoop(
            Turns turns,
            Lanes lanes,
            Heartbeats heartbeats,
            DatabaseAccess database,
            Nudge nudge,
            EarlyWaits earlyWaits,
            Ticker ticker) {
        this.earlyWaits = earlyWaits;
        this.nudge = nudge;
        this.turns = turns;
        this.lanes = lanes;

        this.heartbeats = heartbeats;
        this.readers = database.readers();
        this.settings = database.settings();
        this.ticker = ticker;
        this.quietAttempts = QUICK_ATTEMPTS + settings.timeout().dividedBy(MOST_AFTER_REFUSAL);
        this.pool = database.threads().pool("read", settings.connections(), settings.connections());
    }

    void startWanted(SubscriptionEngine engine) {
        while (!stopped && running < settings.connections()) {
            Instant now = heartbeats.now();
            Read read = now == null ? engine.nextRead() : engine.nextRead(now);
            if (read == null) {
                return;
            }
            running++;
            pool.execute(() -> run(read));
        }
    }

    /** Takes a turn. A read that is running ends when its connection is cut, and is not published. */
    void stop() {
        turns.run(engine -> {
            stopped = true;
            resting.forEach(Read::close);
            resting.clear();
        });
        pool.shutdown();
    }

    private void run(Read read) {
        long began = System.nanoTime();
        Duration pause = MOST_AFTER_ERROR;
        try {
            boolean installed = !read.isWanted() || (fetch(read) && install(read));
            pause = installed ? settings.minInterval() : backOff(read, AFTER_REFUSAL, MOST_AFTER_REFUSAL);
        } catch (SQLException | RuntimeException | Error e) {
            fail(read, e);
            // A query that runs into its timeout again and again gets at most half of a connection's time.
            Duration taken = Duration.ofNanos(System.nanoTime() - began);
            pause = Collections.max(List.of(taken, backOff(read, AFTER_ERROR, MOST_AFTER_ERROR)));
        } finally {
            rest(read, pause);
        }
    }

    /** A read that finds its table locked is tried again quietly, until that has gone on for about the timeout. */
    private boolean fetch(Read read) throws SQLException {
        AtomicBoolean begun = new AtomicBoolean();
        boolean complete = readers.use(
                read.caller(),
                reader -> BRIDGE.run(
                        reader,
                        read,
                        fence -> {
                            begun.set(begin(read, fence));
                            return begun.get();
                        },
                        () -> nudgeFor(read)));
        if (!complete && begun.get() && read.isWanted() && failuresOf(read) >= quietAttempts) {
            throw new RowcastException(
                    "READ_TIMEOUT",
                    "another session has kept a table that the query reads locked for longer than"
                            + " rowcast.reads.timeout",
                    null);
        }
        return complete;
    }

    private void nudgeFor(Read read) throws SQLException {
        if (!read.isReread()) {
            earlyWaits.noteSourceNeeded();
        }
        nudge.commit();
    }

    private boolean begin(Read read, Fence fence) {
        return turns.call(engine -> {
            boolean accepted = !stopped && read.begin(fence);
            if (accepted) {
                lanes.starts().begun(read.starting());
            }
            return accepted;
        });
    }

    private boolean install(Read read) {
        AtomicBoolean installed = new AtomicBoolean();
        turns.run(engine -> {
            List<Registration> starting = List.copyOf(read.starting());
            installed.set(!stopped && read.install(lanes));
            if (installed.get()) {
                lanes.starts().installed(engine, starting);
            }
        });
        return installed.get();
    }

    private void fail(Read read, Throwable cause) {
        RowcastException failure = explain(cause);
        turns.run(engine -> {
            if (!stopped) {
                List<Registration> starting = List.copyOf(read.starting());
                read.fail(failure.code(), failure.detail(), lanes);
                // Rows that are too many to retain are read again in another way, unless the subscription has stopped.
                boolean readsOn = failure.code().equals("QUOTA_EXCEEDED");
                lanes.starts()
                        .answered(starting.stream()
                                .filter(subscription -> !readsOn || !engine.awaitsRead(subscription.id()))
                                .toList());
            }
        });
    }

    private Duration backOff(Read read, Duration first, Duration longest) {
        return DeliverySettings.doubled(first, failuresOf(read), longest);
    }

    private int failuresOf(Read read) {
        return turns.call(engine -> read.failures());
    }

    /** The engine asks for no other read of the same result until this one is closed. */
    private void rest(Read read, Duration pause) {
        turns.run(engine -> {
            running--;
            lanes.starts().reviewSoon();
            if (stopped || !read.isWanted()) {
                read.close();
            } else {
                resting.add(read);
                ticker.after(pause, () -> close(read));
            }
        });
    }

    private void close(Read read) {
        turns.run(engine -> {
            if (resting.remove(read)) {
                lanes.starts().reviewSoon();
                read.close();
            }
        });
    }

    private static RowcastException explain(Throwable cause) {
        if (cause instanceof RowcastException refusal) {
            return refusal;
        }
        if (cause instanceof SQLException failure) {
            return Readers.unavailable(failure);
        }
        LOG.error("A read failed", FailureReporter.loggable(cause));
        String detail = cause instanceof UncheckedIOException disk
                ? "its rows could not be kept on disk (" + disk.getCause() + "). Check rowcast.delivery.spill-directory"
                : "the read threw " + cause.getClass().getName();
        return new RowcastException("READ_FAILED", detail, cause);
    }
}
