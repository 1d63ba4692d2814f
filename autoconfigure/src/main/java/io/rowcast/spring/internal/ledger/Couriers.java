package io.rowcast.spring.internal.ledger;

import io.rowcast.engine.Column;
import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.delivery.Ticker;
import io.rowcast.spring.internal.delivery.Workers;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Claimant;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Segment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Delivers the claimed subscriptions, from one start to one stop. Thread-safe. Claiming and {@code committed} neither wait
 * nor reach the store, so they may be called in the engine's turn. A subscription has one claim at a time, and may be claimed
 * before the store has heard of it. A courier stands by while another instance holds the claim in the store.
 */
public final class Couriers {

    private static final long CACHE_BYTES = 16L << 20;
    private static final long MAX_TRIM_BYTES = 4L << 20;
    private static final int TRIMS_PER_QUOTA = 16;
    private static final int READERS = 4;
    private static final int CHORE_THREADS = 2;
    private static final int MAX_CHORE_THREADS = 8;

    /** How long a stop waits for the calls under way, even past its deadline, which a long backlog always uses up. */
    private static final Duration LAST_CALLS = Duration.ofMillis(250);

    /** How long a stop waits for the store to take the last acknowledgements, even past its deadline. */
    private static final Duration LAST_WRITES = Duration.ofSeconds(2);

    private final Ticker ticker;
    private final Depot depot;
    // Apart, so that no number of stuck ones of one kind holds up another kind.
    private final Workers listeners;
    private final Workers consumers;
    private final Workers outlets;
    private final Workers pullers;

    /** A closed claim stays until it has retired, since the next one must wait for that. */
    private final Map<Long, Claim<?>> claims = new ConcurrentHashMap<>();

    private boolean stopped;

    public Couriers(
            Ledger ledger,
            Claimant claimant,
            StoredFormat format,
            DeliverySettings settings,
            long quotaBytes,
            Threads threads,
            FailureReporter failures,
            Freed freed,
            Clearances clearances) {
        this.ticker = new Ticker(threads);
        this.listeners = new Workers("delivery", settings, threads, ticker);
        this.consumers = new Workers("consumer", settings, threads, ticker);
        this.outlets = new Workers("outlet", settings, threads, ticker);
        this.pullers = new Workers("puller", settings, threads, ticker);
        Workers chores = new Workers("ledger", CHORE_THREADS, MAX_CHORE_THREADS, threads, ticker);
        this.depot = new Depot(
                ledger,
                claimant,
                format,
                settings,
                failures,
                freed,
                clearances,
                Math.min(quotaBytes / TRIMS_PER_QUOTA, MAX_TRIM_BYTES),
                new SegmentCache(CACHE_BYTES),
                chores,
                new Bids(ledger, chores),
                this::isClaimed,
                new Semaphore(READERS, true));
    }

    /**
     * Delivers to a listener, to Spring events or to a consumer.
     *
     * @param columns those that the recipient's mapper was made for
     * @param editedAfter the last sequence that an earlier text of the query produced; 0 if there was none
     * @param declared false for one made at run time. Those have threads of their own
     */
    public ListenerCourier claim(
            long subscription, Recipient recipient, List<Column> columns, long editedAfter, boolean declared) {
        Lineup lineup = new Lineup(recipient, columns, editedAfter);
        return add(new ListenerClaim(depot, declared ? listeners : consumers, subscription, recipient, lineup));
    }

    /** Delivers to an outlet, which is closed with the courier. */
    public Courier claim(long subscription, String id, Outlet outlet) {
        return add(new OutletClaim(depot, outlets, subscription, id, outlet));
    }

    public Puller pull(long subscription, String id) {
        return add(new PullClaim(depot, pullers, subscription, id));
    }

    /** Call after the store has committed it, for claimed and unclaimed subscriptions alike. */
    public void committed(Segment segment) {
        Claim<?> claim = claims.get(segment.subscription());
        if (claim != null) {
            if (!claim.isStandingBy()) {
                depot.segments().add(segment);
            }
            claim.committed(segment.lastSequence());
        }
    }

    /** The same, for segments that are no longer at hand. They are read back from the store. */
    public void committed(long subscription, long lastSequence) {
        Claim<?> claim = claims.get(subscription);
        if (claim != null) {
            claim.committed(lastSequence);
        }
    }

    /** Another instance has given up this claim. */
    public void contend(long subscription) {
        Claim<?> claim = claims.get(subscription);
        if (claim != null) {
            claim.contend(true);
        }
    }

    /** Another instance has gone. If this one may have been taken for dead, the claims that it held are in doubt too. */
    public void contendAll(boolean evenIfHeld) {
        claims.values().forEach(claim -> claim.contend(evenIfHeld));
    }

    /** Whether this thread is calling a listener. */
    public boolean ownsCurrentThread() {
        return listeners.ownsCurrentThread() || consumers.ownsCurrentThread();
    }

    /**
     * Goes on delivering until nothing is left or the deadline has passed, stores the acknowledgements, and interrupts the
     * calls that are under way. Close the store afterwards.
     */
    public void stop(Deadline deadline) {
        stop(deadline, deadline);
    }

    /** The same, but it begins no further call once the first deadline has passed. */
    public void stop(Deadline backlogs, Deadline deadline) {
        List<Claim<?>> all;
        synchronized (this) {
            stopped = true;
            all = List.copyOf(claims.values());
        }
        try {
            for (Claim<?> claim : all) {
                claim.drain(backlogs);
            }
            all.forEach(Claim::close);
            await(all, Claim::retired, deadline);
            await(all, Claim::retired, Deadline.after(LAST_CALLS));
            await(all, Claim::flushed, Deadline.after(LAST_WRITES));
        } catch (InterruptedException e) {
            all.forEach(Claim::close);
            Thread.currentThread().interrupt();
        } finally {
            ticker.stop();
            List.of(listeners, consumers, outlets, pullers, depot.chores()).forEach(Workers::stop);
        }
    }

    private boolean isClaimed(long subscription) {
        Claim<?> claim = claims.get(subscription);
        return claim != null && !claim.isClosed();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Retiring never fails.
    private synchronized <C extends Claim<?>> C add(C claim) {
        Claim<?> previous = claims.get(claim.subscription);
        if (previous != null && !previous.isClosed()) {
            throw new IllegalStateException("Subscription '" + claim.id + "' is claimed already");
        }
        if (stopped) {
            claim.close();
            return claim;
        }
        claims.put(claim.subscription, claim);
        claim.retired().thenRun(() -> claims.remove(claim.subscription, claim));
        if (previous == null) {
            claim.start();
        } else {
            previous.retired().thenRun(claim::start);
        }
        return claim;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Neither step fails.
    private static void await(List<Claim<?>> all, Function<Claim<?>, CompletableFuture<?>> step, Deadline deadline)
            throws InterruptedException {
        CountDownLatch left = new CountDownLatch(all.size());
        all.forEach(claim -> step.apply(claim).thenRun(left::countDown));
        left.await(deadline.remainingMillis(), TimeUnit.MILLISECONDS);
    }

    /** Hears how a subscription's bytes in the store change, other than by a commit. */
    @FunctionalInterface
    public interface Freed {

        /**
         * Called on any thread, and perhaps after the subscription has been deleted.
         *
         * @param bytes negative when a change has been parked
         */
        void freed(long subscription, long bytes);

        /** Says whether another instance, which counts the bytes, has been told to remove what the cursor has passed. */
        default boolean leaveTrimming(long subscription) {
            return false;
        }
    }
}
