package io.rowcast.spring.internal.source.slot;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.postgres.CaptureTarget;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.TransactionFeed;
import io.rowcast.spring.internal.source.TransactionSink;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Reads the slot in one run after another, for as long as what ends them is a lost connection. */
public final class SlotSource implements ChangeSource {

    private static final Log LOG = LogFactory.getLog(SlotSource.class);

    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(2);
    private static final long CONFIRM_INTERVAL_MILLIS = 100;
    private static final long FIRST_RETRY_MILLIS = 100;
    private static final long LONGEST_RETRY_MILLIS = 5000;

    private static final String SLOT_IN_USE = "55006";

    /** Connection failures, refused logins, exhausted resources, busy objects and operator intervention, by class of SQLSTATE. */
    private static final List<String> PASSING_STATES = List.of("08", "28", "53", "55", "57");

    private final CaptureTarget target;
    private final Function<SlotRun, SlotStream> streams;
    private final TransactionFeed feed;
    private final Consumer<Discontinuity> broken;
    private final Thread supervisor = new Thread(this::supervise, "rowcast-source");
    private final CompletableFuture<Void> firstStream = new CompletableFuture<>();
    private final CountDownLatch closing = new CountDownLatch(1);

    private volatile @Nullable SlotRun current;
    private volatile boolean failed;
    private volatile Deadline closeDeadline = Deadline.after(Duration.ZERO);

    private SlotSource(
            CaptureTarget target,
            TransactionSink sink,
            Consumer<Discontinuity> broken,
            Function<SlotRun, SlotStream> streams) {
        this.streams = streams;
        this.broken = broken;
        this.target = target;
        this.feed = new TransactionFeed(
                sink, Positions.parse(target.origin().bookmark().position()));
    }

    /** Makes sources that read each of their runs with such a stream. */
    public static Factory reading(Function<SlotRun, SlotStream> streams) {
        return (target, sink, broken) -> new SlotSource(target, sink, broken, streams);
    }

    @Override
    public void start(Deadline deadline) throws InterruptedException {
        // Not a daemon: an application that only listens stays alive until its context is closed.
        supervisor.setDaemon(false);
        supervisor.start();
        try {
            // Debezium loads many classes before it connects, which a short timeout is not meant to cover.
            firstStream.get(deadline.remainingMillis() + TimeUnit.SECONDS.toMillis(30), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw cannotStream("it did not answer in time", e);
        } catch (ExecutionException e) {
            if (hasState(e, List.of(SLOT_IN_USE))) {
                throw target.slot().inUse("another process", e);
            }
            if (e.getCause() instanceof SetupException explained) {
                throw explained;
            }
            if (e.getCause() instanceof Discontinuity discontinuity) {
                throw new SetupException(
                        "The database changed while Rowcast was starting: " + discontinuity.reason() + ".",
                        "Start again.",
                        e);
            }
            throw cannotStream(reason(e), e);
        }
    }

    @Override
    public CaptureState state() {
        if (failed) {
            return CaptureState.FAILED;
        }
        SlotRun run = current;
        return run != null && run.hasStreamed() && run.isDecoding()
                ? CaptureState.CAPTURING
                : CaptureState.RECONNECTING;
    }

    @Override
    public void stopFeeding() {
        feed.close();
    }

    @Override
    public void close(Deadline deadline) {
        feed.close();
        closeDeadline = deadline;
        closing.countDown();
        deadline.join(supervisor);
        SlotRun run = current;
        if (supervisor.isAlive() && run != null) {
            LOG.warn("Capture did not stop in time. Transactions that listeners have finished may be delivered again.");
            run.connections().abort();
            supervisor.interrupt();
        }
    }

    private void supervise() {
        try {
            boolean sameSlot = streamUntilClosed();
            closing.await();
            if (sameSlot) {
                try (SqlSession session = target.connections().session()) {
                    target.slot().settleAt(session, feed.released(), closeDeadline);
                }
            }
        } catch (SQLException e) {
            LOG.warn(
                    "Could not store the last position, so finished transactions may be delivered again: " + reason(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Tells whether the slot is known to be the one that the released position belongs to. */
    private boolean streamUntilClosed() throws InterruptedException {
        long retryMillis = FIRST_RETRY_MILLIS;
        while (true) {
            SlotRun run = new SlotRun(target, feed, this::streaming);
            current = run;
            Throwable failure = follow(run);
            if (failure == null) {
                return run.hasStreamed() && run.hasResumed();
            }
            if (firstStream.completeExceptionally(failure) || feed.isClosed()) {
                return false;
            }
            failure = diagnosed(failure);
            if (failure instanceof Discontinuity discontinuity) {
                broken.accept(discontinuity);
                return discontinuity.kind().keepsChanges() && run.hasResumed();
            }
            if (!hasState(failure, PASSING_STATES)) {
                reportStop(failure);
                return run.hasResumed();
            }
            retryMillis = run.hasStreamed() ? FIRST_RETRY_MILLIS : Math.min(retryMillis * 2, LONGEST_RETRY_MILLIS);
            LOG.warn("Capture is interrupted and reconnects in " + retryMillis + " ms: " + reason(failure));
            if (closing.await(retryMillis, TimeUnit.MILLISECONDS)) {
                return false;
            }
        }
    }

    /** A dropped publication or table can fail the stream before the next check has noticed it. */
    private Throwable diagnosed(Throwable failure) {
        if (failure instanceof Discontinuity || hasState(failure, PASSING_STATES)) {
            return failure;
        }
        try (SqlSession session = new SqlSession(target.connections().open(RunConnections.SILENCE))) {
            target.requireContinuity(session, feed.furthest());
            return failure;
        } catch (Discontinuity | SQLException | SetupException e) {
            return e;
        }
    }

    /** Keeps the run going until it fails, or the source is closed, which gives null. */
    private @Nullable Throwable follow(SlotRun run) throws InterruptedException {
        try {
            Throwable failure = confirmUntilEnd(run);
            if (failure != null) {
                run.connections().abort();
                // This waits for a commit that listeners hold up. Stopping first would cut it off half delivered.
                feed.abort();
            }
            return failure;
        } finally {
            run.stop();
        }
    }

    private @Nullable Throwable confirmUntilEnd(SlotRun run) throws InterruptedException {
        try {
            run.start(streams);
            boolean closed = false;
            Deadline nextCheck = Deadline.after(CHECK_INTERVAL);
            while (!closed && run.failure() == null) {
                if (nextCheck.hasPassed()) {
                    run.checkDatabase();
                    nextCheck = Deadline.after(CHECK_INTERVAL);
                }
                closed = closing.await(CONFIRM_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
                run.confirm();
            }
            return closed ? null : run.failure();
        } catch (SQLException | RuntimeException | LinkageError e) {
            run.fail(e);
            return run.failure();
        }
    }

    private void streaming() {
        if (!firstStream.complete(null)) {
            LOG.info("Capture has resumed");
        }
    }

    private void reportStop(Throwable failure) throws InterruptedException {
        String message = CaptureException.STOPPED
                + " Replication slot " + target.slot().name() + " is not moved past what listeners have finished."
                + " Cause: " + reason(failure);
        boolean explained = failure instanceof CaptureException || failure instanceof SetupException;
        failed = true;
        LOG.error(message, explained ? null : failure);
        feed.end(message);
    }

    private static SetupException cannotStream(String reason, Throwable cause) {
        return new SetupException(
                "Rowcast could not start streaming from PostgreSQL: " + reason,
                "Check that spring.datasource.url leads to the server itself and not to a pooler such as PgBouncer,"
                        + " and that max_wal_senders leaves room for one more replication connection.",
                cause);
    }

    private static boolean hasState(Throwable failure, List<String> prefixes) {
        return CaptureException.causes(failure)
                .map(cause -> cause instanceof SQLException sql ? sql.getSQLState() : null)
                .anyMatch(state -> state != null && prefixes.stream().anyMatch(state::startsWith));
    }

    /** The first message that says more than Debezium's wrappers do. */
    private static String reason(Throwable failure) {
        Throwable telling = CaptureException.causes(failure)
                .filter(cause ->
                        cause instanceof CaptureException || cause instanceof SQLException || cause.getCause() == null)
                .findFirst()
                .orElse(failure);
        return Objects.requireNonNullElse(telling.getMessage(), telling.toString());
    }

    /** Makes the source of one start. */
    public interface Factory {

        /** Tells {@code broken}, which must not block, if the source ends for a reason that a new start cures. */
        ChangeSource create(CaptureTarget target, TransactionSink sink, Consumer<Discontinuity> broken);
    }
}
