package io.rowcast.spring.internal.durable;

import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.store.Head;
import io.rowcast.spring.internal.store.Segment;
import io.rowcast.spring.internal.store.Store;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The thread that writes one cut after another: prepare, persist, publish, release. It begins as soon as there is something to
 * write, and whatever arrives meanwhile shares the next transaction.
 */
final class Committer {

    private static final Log LOG = LogFactory.getLog(Committer.class);

    /** How long a position waits that has nothing else with it. Until then the slot keeps its log. */
    private static final Duration BARE_POSITION = Duration.ofSeconds(1);

    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(2);

    private final Store store;
    private final Cuts cuts;
    private final Consumer<Segment> couriers;
    private final Delivery delivery;
    private final Capture capture;
    private final Thread thread;
    private final Semaphore wanted = new Semaphore(0);
    private final CountDownLatch abandoned = new CountDownLatch(1);

    private volatile Head head;
    private volatile boolean committed;
    private volatile boolean finishing;
    private volatile @Nullable String outage;
    private volatile @Nullable String whyBroken;

    Committer(
            Store store,
            Head head,
            Cuts cuts,
            Consumer<Segment> couriers,
            Delivery delivery,
            Capture capture,
            Threads threads) {
        this.store = store;
        this.head = head;
        this.cuts = cuts;
        this.couriers = couriers;
        this.delivery = delivery;
        this.capture = capture;
        this.thread = threads.named("commit").newThread(this::run);
    }

    void start() {
        thread.start();
    }

    void wake() {
        if (wanted.availablePermits() == 0) {
            wanted.release();
        }
    }

    Head head() {
        return head;
    }

    boolean hasCommitted() {
        return committed;
    }

    /** What the store last said, while commits are being tried again. */
    @Nullable
    String outage() {
        return outage;
    }

    @Nullable
    String whyBroken() {
        return whyBroken;
    }

    /** Stores nothing more, and has capture stop with the next transaction. For the engine's turn. */
    void breakDown(String reason) {
        if (whyBroken == null) {
            whyBroken = reason;
        }
        cuts.halt();
        delivery.nudgeSoon();
    }

    /** Takes a last cut. A commit that outlasts the deadline is left to fail with the store's connections. */
    void finish(Deadline deadline) {
        finishing = true;
        wake();
        deadline.join(thread);
        abandoned.countDown();
        if (thread.getState() == Thread.State.NEW) {
            delivery.turns().run(engine -> cuts.halt());
        }
    }

    private void run() {
        try {
            commitAll();
        } catch (StoreException e) {
            if (e.kind() == StoreException.Kind.CONFLICT) {
                capture.restart(String.valueOf(e.getMessage()));
            } else {
                fail(String.valueOf(e.getMessage()), e);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            fail(whyLost(e), e);
        } finally {
            delivery.turns().run(engine -> cuts.halt());
        }
    }

    private void commitAll() throws InterruptedException {
        Deadline bareFrom = Deadline.after(BARE_POSITION);
        boolean last = false;
        while (!last && !isAbandoned()) {
            if (wanted.tryAcquire(bareFrom.remainingMillis(), TimeUnit.MILLISECONDS)) {
                wanted.drainPermits();
            }
            last = finishing;
            boolean overdue = bareFrom.hasPassed();
            boolean bare = last || overdue;
            Cuts.Cut cut = delivery.turns().call(engine -> cuts.take(engine, bare));
            if (cut != null) {
                commit(cut);
            }
            if (cut != null || overdue) {
                bareFrom = Deadline.after(BARE_POSITION);
            }
        }
    }

    private void commit(Cuts.Cut cut) throws InterruptedException {
        try (Journal journal = cut.journal()) {
            Throwable incomplete = journal.prepare(this::isAbandoned);
            if (incomplete != null) {
                fail(whyLost(incomplete), incomplete);
            } else if (persist(cut)) {
                journal.replay(new Publishing(couriers));
                cut.release().run();
                cut.stored().complete(true);
            }
        } finally {
            cut.stored().complete(false);
        }
    }

    /** False if it has been abandoned first. */
    private boolean persist(Cuts.Cut cut) throws InterruptedException {
        capture.role().beforeStoring();
        for (int retries = 0; ; retries++) {
            try {
                head = store.commit(head, cut.position(), capture.sourceIdentity(), cut.journal()::replay);
                committed = true;
                if (outage != null) {
                    outage = null;
                    LOG.info("The store takes commits again");
                }
                return true;
            } catch (StoreException e) {
                if (e.kind() != StoreException.Kind.UNAVAILABLE) {
                    throw e;
                }
                if (outage == null && !isAbandoned()) {
                    LOG.warn("Durable subscriptions wait for the store, and lose nothing: " + e.getMessage());
                }
                outage = String.valueOf(e.getMessage());
            }
            Duration pause = DeliverySettings.doubled(FIRST_RETRY, retries, LONGEST_RETRY);
            // The next start gets it from the source, so a stop need not wait for a store that is down.
            if ((finishing && retries > 0) || abandoned.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                abandoned.countDown();
                return false;
            }
        }
    }

    private void fail(String reason, Throwable cause) {
        if (!isAbandoned()) {
            LOG.error("Capture stops: " + reason, FailureReporter.loggable(cause));
            delivery.turns().run(engine -> breakDown(reason));
        }
    }

    private boolean isAbandoned() {
        return abandoned.getCount() == 0;
    }

    private static String whyLost(Throwable cause) {
        return "changes could not be kept until the store had them (" + FailureReporter.describe(cause)
                + "). Check rowcast.delivery.spill-directory and its free space. The next start goes on from what is"
                + " stored";
    }

    /** Hands a journal's segments to the couriers. */
    private record Publishing(Consumer<Segment> couriers) implements Store.Writer {

        @Override
        public void append(Segment segment) {
            couriers.accept(segment);
        }

        @Override
        public void delete(long subscription) {}

        @Override
        public void put(String state, byte[] key, byte[] value) {}

        @Override
        public void remove(String state, byte[] key) {}

        @Override
        public void removeAll(String state, byte[] prefix) {}
    }
}
