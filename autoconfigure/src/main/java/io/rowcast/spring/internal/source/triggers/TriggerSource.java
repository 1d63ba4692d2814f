package io.rowcast.spring.internal.source.triggers;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.TransactionSink;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Looks at the change table, has what is new sealed, and gives the sink each batch as one transaction. */
final class TriggerSource implements ChangeSource {

    private static final Log LOG = LogFactory.getLog(TriggerSource.class);

    /** After a change. Each look that finds none doubles it, up to the poll interval. */
    private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** Of the looks for what fires no trigger, and of the deletes, while nothing else happens. */
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    private final PreparedTriggers target;
    private final ChangeLog log;
    private final SqlSession session;
    private final BatchReader batches;
    private final TransactionSink sink;
    private final Consumer<Discontinuity> broken;
    private final Thread thread = new Thread(this::run, "rowcast-source");
    private final CountDownLatch closing = new CountDownLatch(1);
    private volatile boolean feeding = true;
    private volatile CaptureState state = CaptureState.CAPTURING;
    private long delivered;

    TriggerSource(PreparedTriggers target, TransactionSink sink, Consumer<Discontinuity> broken) {
        this.target = target;
        this.log = target.log();
        this.session = target.reader();
        this.batches = new BatchReader(target.database(), target.watched());
        this.sink = sink;
        this.broken = broken;
        this.delivered = Positions.parse(target.origin().bookmark().position());
    }

    @Override
    public void start(Deadline deadline) {
        // Not a daemon: an application that only listens stays alive until its context is closed.
        thread.setDaemon(false);
        thread.start();
    }

    @Override
    public CaptureState state() {
        return state;
    }

    @Override
    public void stopFeeding() {
        feeding = false;
        log.wake();
    }

    @Override
    public void close(Deadline deadline) {
        stopFeeding();
        closing.countDown();
        try {
            thread.join(deadline.remainingMillis());
            log.trim(deadline);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (SQLException e) {
            LOG.debug("What has been released stays in the change table until the next start", e);
        }
    }

    private void run() {
        try {
            followUntilEnd();
            closing.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void followUntilEnd() throws InterruptedException {
        try {
            follow();
        } catch (Stopped e) {
            LOG.debug("Capture has stopped within a batch");
        } catch (Discontinuity e) {
            startAgain(e);
        } catch (SQLException e) {
            LOG.debug("The change table could not be read", e);
            // Not the driver's message, which may quote a row.
            startAgain(new Discontinuity(
                    Discontinuity.Kind.KEPT,
                    "the change table could not be read (SQLSTATE " + e.getSQLState() + ", error " + e.getErrorCode()
                            + ")"));
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    private void follow() throws SQLException, InterruptedException {
        long pause = SHORTEST_PAUSE_NANOS;
        Deadline nextCheck = Deadline.after(CHECK_INTERVAL);
        while (feeding) {
            long before = delivered;
            // Its own batch must not cut the pause short, or steady writes would keep it spinning.
            log.awaitMove(0);
            deliverTo(log.head());
            pause = delivered == before ? pause * 2 : SHORTEST_PAUSE_NANOS;
            pause = Math.min(pause, target.pollInterval().toNanos());
            boolean woken = feeding && log.awaitMove(pause);
            boolean check = nextCheck.hasPassed() || (woken && log.head() == delivered);
            if (feeding) {
                look(check);
            }
            nextCheck = check ? Deadline.after(CHECK_INTERVAL) : nextCheck;
        }
    }

    private void look(boolean check) throws SQLException {
        try {
            if (check || log.hasUnsealed(session)) {
                log.seal(session);
            }
            if (check) {
                log.trim(Deadline.after(Duration.ZERO));
            }
        } catch (SQLException e) {
            if (!(e instanceof SQLTimeoutException) && !target.database().isBusy(e)) {
                throw e;
            }
            LOG.debug("Capture waits for another transaction's lock");
        }
        session.connection().rollback();
    }

    private void deliverTo(long head) throws SQLException, InterruptedException {
        while (delivered < head) {
            long next = LogState.batchOf(delivered) + 1;
            if (next <= LogState.batchOf(head)) {
                batches.send(session, next, change -> open().change(change));
                session.connection().rollback();
            }
            long position = Math.min(LogState.position(next), head);
            long batch = LogState.batchOf(position);
            open().commit(Positions.text(position), batch, () -> log.release(position));
            delivered = position;
        }
    }

    private TransactionSink open() {
        if (!feeding) {
            throw new Stopped();
        }
        return sink;
    }

    private void startAgain(Discontinuity cause) {
        // H2 closes a file in a shutdown hook of its own, unless its URL says otherwise.
        if (feeding && !isExiting()) {
            sink.abort();
            state = CaptureState.RECONNECTING;
            broken.accept(cause);
        }
    }

    private void fail(Throwable cause) {
        if (feeding) {
            boolean explained = cause instanceof CaptureException;
            String message = CaptureException.STOPPED
                    + " The change table keeps what listeners have not finished. Cause: "
                    + (explained || cause instanceof RowcastException
                            ? cause.getMessage()
                            : cause.getClass().getName());
            state = CaptureState.FAILED;
            LOG.error(message, explained ? null : cause);
            sink.abort();
            sink.ended(message, Positions.text(delivered));
        }
    }

    private static boolean isExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException exiting) {
            return true;
        }
    }

    private static final class Stopped extends RuntimeException {

        private static final long serialVersionUID = 1L;
    }
}
