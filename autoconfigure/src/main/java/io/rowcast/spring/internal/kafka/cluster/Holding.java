package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.cluster.Lease;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.Cluster;
import io.rowcast.spring.internal.source.LeaseLock;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.store.Stores;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;

/**
 * Waits for the lease, and publishes while it has it, on a thread of its own. An instance that cannot publish gives the lease up
 * for a while, since another may do better. Thread-safe.
 */
final class Holding {
    private static final Log LOG = LogFactory.getLog(Holding.class);

    /** How often the slot moves, at most. */
    private static final Duration TICK = Duration.ofMillis(500);

    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    /** A start that lasts no longer than this does not end the backoff. */
    private static final Duration STEADY = Duration.ofSeconds(30);

    private final Supplier<Lease> leases;
    private final Publisher publisher;
    private final Supplier<CaptureLifecycle> captures;
    private final Thread thread;
    private final Semaphore signal = new Semaphore(0);
    private final CountDownLatch closing = new CountDownLatch(1);

    private volatile Lease lease;

    /** A new one for each start, since a gap that the last one knew of may have been mended by another holder. */
    private volatile CaptureLifecycle capture;

    private volatile long outdatedEpoch;
    private volatile @Nullable String broken;
    private volatile @Nullable RuntimeException failure;

    // For the thread.
    private long runningTerm;
    private int failures;
    private Deadline steady = Deadline.after(STEADY);

    Holding(
            ApplicationContext context,
            ScaleOutSettings settings,
            SourceKind kind,
            LeaseLock lock,
            Broker broker,
            Function<SourceDatabase, Stores> stores) {
        this.leases = () -> new Lease(lock, settings.silence(), signal::release);
        this.lease = leases.get();
        this.publisher = new Publisher(broker, stores, reason -> {
            broken = reason;
            signal.release();
        });
        this.captures = () -> new CaptureLifecycle(
                context,
                settings.capture(),
                publisher,
                List.of(kind),
                (same, login, name, setup) -> same.newSetup(lease.fenced(login), name, setup));
        this.capture = captures.get();
        this.thread = new Threads(context.getClassLoader()).named("holder").newThread(this::run);
    }

    /** Returns once it holds the lease, or has found it held. */
    void open() throws SQLException {
        lease.open();
        thread.start();
    }

    /** Has these tables published from the next start on, which follows at once if this instance made that edition. */
    void want(Wish wish) {
        if (publisher.want(wish)) {
            outdatedEpoch = wish.epoch();
        }
        signal.release();
    }

    boolean isHolder() {
        return lease.term() != 0;
    }

    /** Whether the edition is that of a start which is still publishing here. */
    boolean publishes(Edition edition) {
        return publisher.epoch() == edition.epoch() && capture.state() == CaptureState.CAPTURING;
    }

    /** Why it has given the lease up; null once it publishes again, or another instance has taken over. */
    @Nullable
    RuntimeException failure() {
        return failure;
    }

    boolean isTroubled() {
        return failure != null || capture.state() == CaptureState.RECONNECTING;
    }

    Cluster.Standing standing() {
        return lease.standing();
    }

    void close(Deadline deadline) {
        closing.countDown();
        signal.release();
        capture.stop();
        deadline.join(thread);
    }

    private void run() {
        try {
            while (closing.getCount() > 0) {
                try {
                    follow();
                } catch (RuntimeException e) {
                    resign(e);
                } catch (Error e) {
                    resign(new IllegalStateException(FailureReporter.describe(e), e));
                }
                if (signal.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                    signal.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            try {
                capture.stop();
            } finally {
                lease.close();
            }
        }
    }

    private void follow() {
        long term = lease.term();
        if (runningTerm != 0 && (term != runningTerm || (outdatedEpoch != 0 && outdatedEpoch == publisher.epoch()))) {
            runningTerm = 0;
            capture.stop();
        }
        if (term == 0) {
            failure = null;
        } else if (runningTerm == 0 && publisher.hasWishes()) {
            capture = captures.get();
            if (closing.getCount() == 0) {
                return;
            }
            broken = null;
            steady = Deadline.after(STEADY);
            capture.start();
            runningTerm = term;
            failure = null;
        } else if (runningTerm != 0) {
            failures = steady.hasPassed() ? 0 : failures;
            publisher.storeProgress();
            String reason = broken;
            if (reason != null) {
                throw new CaptureException(reason);
            }
        }
    }

    private void resign(RuntimeException cause) throws InterruptedException {
        if (closing.getCount() == 0) {
            return;
        }
        LOG.warn("This instance cannot publish transactions, and gives up the lease for a while. The database keeps"
                + " them meanwhile: " + cause.getMessage());
        LOG.debug("The publisher's failure", cause);
        failure = cause;
        runningTerm = 0;
        capture.stop();
        lease.close();
        // One that has been closed would still say that it is held.
        lease = leases.get();
        while (!closing.await(
                DeliverySettings.doubled(FIRST_PAUSE, failures++, LONGEST_PAUSE).toMillis(), TimeUnit.MILLISECONDS)) {
            Lease next = leases.get();
            try {
                next.open();
                lease = next;
                return;
            } catch (SQLException | RuntimeException e) {
                LOG.debug("The lease could not be asked for", e);
            }
        }
    }
}
