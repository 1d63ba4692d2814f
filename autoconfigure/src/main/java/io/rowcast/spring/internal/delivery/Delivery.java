package io.rowcast.spring.internal.delivery;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Request;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.delivery.PushedLane.Pushing;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Questions;
import io.rowcast.spring.internal.read.SharedCall;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.TableVersions;
import io.rowcast.spring.internal.source.TransactionSink;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine at work, with its reads and lanes, from one start to one stop. Thread-safe. */
public final class Delivery {

    private static final Duration LOOK_FOR_IDLE = Duration.ofSeconds(1);

    private final Capture capture;
    private final Threads threads;
    private final Turns turns;
    private final Ticker ticker;
    private final FailureReporter failures;
    private final Lanes lanes;
    private final Intake intake;
    private final ReadLoop reads;
    private final SharedCall<Boolean> nudges;
    private final Nudges forEngine;
    private final Heartbeats heartbeats;
    private final Sync sync;
    private final Appetite appetite;
    private final EarlyWaits earlyWaits = new EarlyWaits();
    // Apart, so that no number of stuck consumers can hold up a listener.
    private final Pushing declared;
    private final Pushing others;

    public Delivery(
            SubscriptionEngine engine,
            DatabaseAccess database,
            Capture capture,
            Clock clock,
            Consumer<SubscriptionFailure> onFailure,
            DeliverySettings settings) {
        this.capture = capture;
        this.threads = database.threads();
        this.turns = new Turns(engine);
        this.ticker = new Ticker(threads);
        this.failures = new FailureReporter(onFailure, threads);

        this.nudges = new SharedCall<>("nudge", threads, () -> {
            capture.nudge();
            return true;
        });
        this.forEngine = new Nudges(turns, ticker, nudges);
        this.lanes = new Lanes(turns, ticker, failures, new Starts(forEngine), settings, capture.startPosition());
        this.heartbeats = new Heartbeats(clock, turns, lanes, ticker, database, nudges);
        this.reads = new ReadLoop(turns, lanes, heartbeats, database, capture::nudge, earlyWaits, ticker);
        this.intake = new Intake(turns, lanes, heartbeats, settings.telemetry());
        this.sync = new Sync(turns, lanes, intake, database.questions(), nudges, heartbeats);
        this.appetite = new Appetite(capture.role(), lanes, ticker);
        this.declared = new Pushing(new Workers("delivery", settings, threads, ticker), settings, failures);
        this.others = new Pushing(new Workers("consumer", settings, threads, ticker), settings, failures);
        turns.endEachWith(this::endTurn);
        ticker.every(database.settings().refreshInterval(), this::refresh);
        ticker.every(LOOK_FOR_IDLE, database.readers()::closeIdle);
    }

    public EarlyWaits earlyWaits() {
        return earlyWaits;
    }

    public Appetite appetite() {
        return appetite;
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
     * Registers a session-bound subscription, which is suspended when it is full.
     *
     * @param lastSequence of the batches that it had before Rowcast was stopped
     * @param afterGap whether it must begin with a RESET, though it has no snapshot
     */
    public PushedLane push(
            Request request,
            Recipient recipient,
            long lastSequence,
            boolean afterGap,
            boolean isDeclared,
            Duration throttle) {
        Pushing pushing = isDeclared ? declared : others;
        return lanes.add(
                recipient.subscription(),
                request,
                afterGap,
                (registration, backlog) ->
                        new PushedLane(lanes, registration, backlog, pushing, recipient, lastSequence, throttle));
    }

    /** The same, for a consumer that pulls. */
    public PulledLane pull(String id, Request request, long lastSequence, Duration throttle) {
        return lanes.add(
                id,
                request,
                false,
                (registration, backlog) -> new PulledLane(lanes, registration, backlog, lastSequence, throttle));
    }

    /** Runs the step that registers the last stop's subscriptions again. No read starts meanwhile. */
    public void inherit(@Nullable Legacy legacy, Runnable registering) {
        if (legacy == null || !legacy.isContinuedBy(capture)) {
            registering.run();
            return;
        }
        Heirs heirs = turns.call(engine -> new Heirs(
                legacy,
                new TableVersions(capture),
                BRIDGE.inherit(engine, legacy.handover(), capture.startPosition())));
        lanes.heirs = heirs;
        try {
            registering.run();
        } finally {
            lanes.heirs = null;
            turns.run(engine -> heirs.close());
        }
    }

    /** Null but within {@link #inherit}. */
    public @Nullable Heirs heirs() {
        return lanes.heirs;
    }

    /** Discards a lane's backlog, and starts it again as this request. For a turn in which no transaction is open. */
    public void replace(SubscriptionEngine engine, Lane lane, Request request, boolean hasSnapshot) {
        lanes.replace(engine, lane, request, hasSnapshot);
    }

    /** Ends a lane that may no longer read its tables, and tells its consumer why. */
    public void deny(Lane lane, RowcastException cause) {
        turns.run(engine -> lanes.deny(engine, lane, cause));
    }

    /** Runs a short task at intervals, until the stop. */
    public void every(Duration interval, Runnable task) {
        ticker.every(interval, task);
    }

    /** For the engine's turn. From now on the source is released only as the durable side says. */
    public void attach(DurableSide side) {
        lanes.attach(side);
    }

    public Turns turns() {
        return turns;
    }

    /** Takes a turn in which no transaction is open. If it refuses for want of time, the turn has not been taken. */
    public <T> T betweenTransactions(Deadline deadline, Function<SubscriptionEngine, T> turn) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        turns.run(engine -> intake.betweenTransactions(engine, idle -> {
            try {
                requireCapture();
                if (!outcome.isDone()) {
                    outcome.complete(turn.apply(idle));
                }
            } catch (RuntimeException e) {
                outcome.completeExceptionally(e);
            }
        }));
        try {
            return Waits.until(
                    deadline,
                    outcome,
                    () -> Waits.unavailable("a large transaction did not end within rowcast.reads.start-timeout"));
        } catch (RowcastException e) {
            if (turns.call(engine -> outcome.cancel(false) || outcome.isCompletedExceptionally())) {
                throw e;
            }
            return outcome.join();
        }
    }

    /** What any call of the engine that publishes must be given. */
    public ResultListener results() {
        return lanes;
    }

    /** For the engine's turn. */
    public Starts starts() {
        return lanes.starts();
    }

    /** Whether a session-bound subscription has this id. For the engine's turn. */
    public boolean hasLane(String id) {
        return lanes.has(id);
    }

    /** The session-bound subscriptions. Takes no turn. */
    public Stream<Lane> lanes() {
        return lanes.listed();
    }

    public FailureReporter failures() {
        return failures;
    }

    /** Runs a short task on another thread. */
    public void later(Runnable task) {
        lanes.later(task);
    }

    /** As {@link #nudge}, without the wait. */
    @SuppressWarnings("FutureReturnValueIgnored") // Any later commit does as well.
    public void nudgeSoon() {
        nudges.next();
    }

    /** Call before a subscription is registered whose windows close or expire. */
    public void keepTime() {
        heartbeats.start();
    }

    /** Returns once a transaction has committed that began after this call. Callers that arrive together share it. */
    public void nudge(Deadline deadline) {
        Waits.until(deadline, nudges.next(), Questions::late);
    }

    /** Returns once the engine has had all that was committed before this call, and otherwise refuses with {@code UNAVAILABLE}. */
    public void awaitCapture(Deadline deadline) {
        try {
            appetite.whileProbing(() -> {
                sync.awaitCapture(new SyncWait(Duration.ofMillis(deadline.remainingMillis()), deadline));
                return true;
            });
        } catch (RowcastException e) {
            throw e.code().equals("TIMEOUT") ? Waits.unavailable(e.detail()) : e;
        }
    }

    /** Logs and publishes a failure of a subscription that has no lane. */
    public void report(SubscriptionFailure failure) {
        failures.reportLater(failure);
    }

    /** Whether this thread is calling a listener or a consumer. */
    public boolean ownsCurrentThread() {
        DurableSide durable = lanes.durable();
        return declared.workers().ownsCurrentThread()
                || others.workers().ownsCurrentThread()
                || (durable != null && durable.ownsCurrentThread());
    }

    /** Waits for delivery, after a first step that shares the time. */
    public void sync(SyncWait wait, Consumer<Deadline> first) {
        if (ownsCurrentThread()) {
            throw new IllegalStateException(
                    "sync was called from a listener, and would wait for that same call to return");
        }
        first.accept(wait.deadline());
        appetite.whileUsing(() -> {
            try {
                sync.await(wait);
                return true;
            } catch (InterruptedException e) {
                throw Waits.interrupted(e);
            }
        });
    }

    /**
     * Lets listeners finish what is queued for at most this long, then interrupts them.
     *
     * @param restarts whether a start follows at once. Lanes that are pulled then stay open
     * @return what that start can go on from, if anything
     */
    public @Nullable Legacy stop(Duration timeout, boolean restarts) {
        Deadline deadline = Deadline.after(timeout);
        try {
            if (turns.isFreeBy(deadline)) {
                return windUp(deadline, restarts);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        // The engine's files can be freed only once it has finished its commit, which is not waited for.
        stopDurable(deadline);
        abandon();
        threads.named("stop")
                .newThread(() -> windUp(Deadline.after(Duration.ZERO), false))
                .start();
        return null;
    }

    private @Nullable Legacy windUp(Deadline deadline, boolean restarts) {
        List<Lane> all = lanes.stop();
        intake.stop();
        heartbeats.stop();
        nudges.close();
        sync.stop();
        reads.stop();
        if (!restarts) {
            all.stream().filter(PulledLane.class::isInstance).forEach(Lane::close);
        }
        List<PushedLane> pushed = all.stream()
                .filter(PushedLane.class::isInstance)
                .map(PushedLane.class::cast)
                .toList();
        stopDurable(deadline);
        try {
            for (PushedLane lane : pushed) {
                lane.drain(deadline);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        try {
            return restarts ? turns.call(engine -> Legacy.of(engine, all, capture, lanes.position())) : null;
        } finally {
            pushed.forEach(Lane::close);
            abandon();
            failures.stop();
        }
    }

    private void stopDurable(Deadline deadline) {
        DurableSide durable = lanes.durable();
        if (durable != null) {
            durable.stop(deadline);
        }
    }

    private void endTurn(SubscriptionEngine engine) {
        reads.startWanted(engine);
        if (!intake.isOpen()) {
            lanes.starts().review(engine);
        }
        if (!lanes.isOver()) {
            forEngine.turnEnded(engine);
        }
        DurableSide durable = lanes.durable();
        if (durable != null) {
            durable.turnEnded(engine);
        }
    }

    private void abandon() {
        ticker.stop();
        declared.workers().stop();
        others.workers().stop();
    }

    /** The clock waits with capture, or it could fill the journal without end. */
    private void refresh() {
        if (!lanes.waitsForStore()) {
            turns.run(SubscriptionEngine::refresh);
        }
    }
}
