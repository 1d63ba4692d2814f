package io.rowcast.spring.internal.delivery;

import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.delivery.PushedLane.Pushing;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Questions;
import io.rowcast.spring.internal.read.SharedCall;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.TransactionSink;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** An engine at work, with its reads and lanes, from one start to one stop. Thread-safe. */
public final class Delivery {

    private static final Log LOG = LogFactory.getLog(Delivery.class);
    private static final Duration LOOK_FOR_IDLE = Duration.ofSeconds(1);

    private final Threads threads;
    private final Turns turns;
    private final Ticker ticker;
    private final FailureReporter failures;
    private final Lanes lanes;
    private final ReleaseOrder releases = new ReleaseOrder();
    private final ReadHolds readHolds;
    private final Intake intake;
    private final ReadLoop reads;
    private final SharedCall<Boolean> nudges;
    private final Heartbeats heartbeats;
    private final Sync sync;
    // Apart, so that no number of stuck consumers can hold the slot.
    private final Pushing declared;
    private final Pushing others;

    public Delivery(
            SubscriptionEngine engine,
            DatabaseAccess database,
            Capture capture,
            Clock clock,
            Consumer<SubscriptionFailure> onFailure,
            DeliverySettings settings) {
        this.threads = database.threads();
        this.turns = new Turns(engine);
        this.ticker = new Ticker(threads);
        this.failures = new FailureReporter(onFailure, threads);
        this.lanes = new Lanes(turns, ticker, failures, settings.backlogBytes());
        this.readHolds = new ReadHolds(turns, lanes, ticker);
        this.nudges = new SharedCall<>("nudge", threads, () -> {
            capture.nudge();
            return true;
        });
        this.heartbeats = new Heartbeats(clock, turns, lanes, ticker, database, nudges);
        this.reads = new ReadLoop(turns, lanes, readHolds, heartbeats, database, ticker);
        this.intake = new Intake(turns, lanes, releases, reads, heartbeats);
        this.sync = new Sync(turns, lanes, intake, database.questions(), nudges, heartbeats);
        this.declared = new Pushing(true, new Workers("delivery", settings, threads, ticker), settings, failures);
        this.others = new Pushing(false, new Workers("consumer", settings, threads, ticker), settings, failures);
        turns.endEachWith(reads::startWanted);
        ticker.every(database.settings().refreshInterval(), this::refresh);
        ticker.every(LOOK_FOR_IDLE, database.readers()::closeIdle);
    }

    public TransactionSink sink() {
        return intake;
    }

    /** Where the last transaction ends. */
    public String position() {
        return lanes.position();
    }

    /** Refuses with {@code UNAVAILABLE} once no more changes will come. */
    public void requireCapture() {
        lanes.requireCapture();
    }

    /**
     * Registers a subscription that holds the slot until it has handled a change, and capture while it is full.
     *
     * @param startsFromRead whether it has no use for what the slot kept from before its start
     */
    public PushedLane declare(Request request, Recipient recipient, boolean startsFromRead) {
        if (!startsFromRead) {
            turns.run(engine -> readHolds.need());
        }
        return push(declared, request, recipient, 0, false);
    }

    /**
     * Registers a subscription that holds nothing, and is suspended when it is full.
     *
     * @param lastSequence of the batches that it had before Rowcast was stopped
     * @param afterGap whether it must begin with a RESET, though it has no snapshot
     */
    public PushedLane push(Request request, Recipient recipient, long lastSequence, boolean afterGap) {
        return push(others, request, recipient, lastSequence, afterGap);
    }

    /** Registers a subscription whose consumer pulls. It holds nothing, and is suspended when it is full. */
    public PulledLane pull(String id, Request request) {
        return lanes.add(id, request, false, (registration, backlog) -> new PulledLane(lanes, registration, backlog));
    }

    /** Call before a subscription is registered whose windows close or expire. */
    public void keepTime() {
        heartbeats.start();
    }

    /** Returns once a transaction has committed that began after this call. Callers that arrive together share it. */
    public void nudge(Deadline deadline) {
        Waits.until(deadline, nudges.next(), Questions::late);
    }

    /** Logs and publishes a failure of a subscription that has no lane. */
    public void report(SubscriptionFailure failure) {
        failures.reportLater(failure);
    }

    public void sync(Duration timeout) {
        if (declared.workers().ownsCurrentThread() || others.workers().ownsCurrentThread()) {
            throw new IllegalStateException(
                    "sync was called from a listener, and would wait for that same call to return");
        }
        try {
            sync.await(timeout);
        } catch (InterruptedException e) {
            throw Waits.interrupted(e);
        }
    }

    /** Lets listeners finish what is queued for at most this long, then interrupts them and releases nothing more. */
    public void stop(Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        try {
            if (turns.isFreeBy(deadline)) {
                windUp(deadline);
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        // The engine's files can be freed only once it has finished its commit, which is not waited for.
        abandon();
        threads.named("stop")
                .newThread(() -> windUp(Deadline.after(Duration.ZERO)))
                .start();
    }

    private void windUp(Deadline deadline) {
        List<Lane> all = lanes.stop();
        intake.stop();
        heartbeats.stop();
        nudges.close();
        sync.stop();
        reads.stop();
        all.stream().filter(PulledLane.class::isInstance).forEach(Lane::close);
        List<PushedLane> pushed = all.stream()
                .filter(PushedLane.class::isInstance)
                .map(PushedLane.class::cast)
                .toList();
        try {
            for (PushedLane lane : pushed) {
                lane.drain(deadline);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        releases.close();
        for (PushedLane lane : pushed) {
            if (lane.isDeclared() && lane.hasWork()) {
                LOG.warn("Subscription '" + lane.id()
                        + "' has unfinished changes. They are delivered after the next start");
            }
            lane.close();
        }
        abandon();
        failures.stop();
    }

    private void abandon() {
        releases.close();
        ticker.stop();
        declared.workers().stop();
        others.workers().stop();
    }

    private PushedLane push(
            Pushing pushing, Request request, Recipient recipient, long lastSequence, boolean afterGap) {
        return lanes.add(
                recipient.subscription(),
                request,
                afterGap,
                (registration, backlog) ->
                        new PushedLane(lanes, registration, backlog, pushing, recipient, lastSequence));
    }

    /** The clock waits with capture, or it could fill a declared lane without end. */
    private void refresh() {
        if (lanes.anyFull() == null) {
            turns.run(SubscriptionEngine::refresh);
        }
    }
}
