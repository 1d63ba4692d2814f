package io.rowcast.spring.internal.delivery;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.BatchRun;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.UnansweredCell;
import io.rowcast.internal.bridge.Backlog;
import io.rowcast.spring.internal.read.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The engine's session-bound subscriptions, and the listener that puts their results in their lanes. Other results go to
 * the durable side. A method that is given no engine takes a turn itself, unless it says otherwise.
 */
final class Lanes implements ResultListener {

    private final Turns turns;
    private final Ticker ticker;
    private final FailureReporter failures;
    private final long backlogBytes;
    private final int batchSize;
    private final Map<String, Lane> lanes = new LinkedHashMap<>();

    /** The same, for those who cannot wait for a turn. */
    private final Set<Lane> listed = ConcurrentHashMap.newKeySet();

    private final Starts starts;
    private volatile @Nullable DurableSide durable;
    private volatile String position;

    /** Null but while a start registers the subscriptions that the last stop has left. */
    volatile @Nullable Heirs heirs;

    private volatile @Nullable String whyOver;

    Lanes(
            Turns turns,
            Ticker ticker,
            FailureReporter failures,
            Starts starts,
            DeliverySettings settings,
            String position) {
        this.starts = starts;
        this.position = position;
        this.turns = turns;
        this.ticker = ticker;
        this.failures = failures;
        this.backlogBytes = settings.backlogBytes();
        this.batchSize = settings.batchSize();
    }

    /** @param afterGap whether it has missed changes, and has no snapshot to make up for them */
    <L extends Lane> L add(String id, Request request, boolean afterGap, BiFunction<Registration, Backlog, L> factory) {
        return turns.call(engine -> {
            requireCapture();
            DurableSide side = durable;
            if (lanes.containsKey(id) || (side != null && side.has(id))) {
                throw new RowcastException("DUPLICATE_ID", "'" + id + "' is the id of another subscription", null);
            }
            List<L> opened = new ArrayList<>(1);
            Consumer<Registration> open = registration -> {
                L lane = factory.apply(registration, BRIDGE.openBacklog(engine, backlogBytes));
                lanes.put(id, lane);
                listed.add(lane);
                opened.add(lane);
            };
            Heirs expecting = heirs;
            Heirs.Heir heir = expecting == null ? null : expecting.take(id);
            if (heir != null) {
                inherit(engine, heir, request, open);
            } else {
                open.accept(engine.register(request));
            }
            L lane = opened.get(0);
            if (afterGap && heir == null) {
                report(lane, failure(lane, "GAP", "changes were missed while Rowcast was stopped"));
                engine.reset(id, this);
            }
            lane.start = starts.watch(engine, lane.registration);
            return lane;
        });
    }

    void remove(Lane lane) {
        turns.run(engine -> remove(engine, lane));
    }

    /** Lets a suspended lane that has been drained go on. */
    void resume(Lane lane) {
        turns.run(engine -> {
            if (lane.isSuspended() && lane.isDrained() && !lane.isClosed()) {
                lane.suspension = null;
                engine.reset(lane.id(), this);
            }
        });
    }

    /** Ends a lane whose backlog cannot be read. */
    void breakDown(Lane lane, Throwable cause) {
        turns.run(engine -> breakDown(engine, lane, cause));
    }

    /** Reports a failure past the lane's backlog. Takes no turn. */
    void announce(Lane lane, SubscriptionFailure failure) {
        failures.reportLater(failure);
        if (lane instanceof PulledLane pulled) {
            pulled.putFirst(failure);
            pulled.changed();
        }
    }

    /** Takes no turn. */
    void later(Runnable task) {
        ticker.after(Duration.ZERO, task);
    }

    /** Takes no turn. The signal says that it has rested. */
    Backlog throttled(Backlog backlog, Duration interval, Runnable signal) {
        return new ThrottledBacklog(
                backlog,
                batchSize,
                wake -> ticker.after(interval, () -> {
                    wake.run();
                    signal.run();
                }));
    }

    /** Takes no turn. */
    void requireCapture() {
        String reason = whyOver;
        if (reason != null) {
            throw Waits.unavailable(reason);
        }
    }

    /** Takes no turn. */
    Stream<Lane> listed() {
        return listed.stream();
    }

    /** Whether no more changes will come. Takes no turn. */
    boolean isOver() {
        return whyOver != null;
    }

    /** Null while no store is open. Takes no turn. */
    @Nullable
    DurableSide durable() {
        return durable;
    }

    /** Takes no turn. */
    boolean waitsForStore() {
        DurableSide side = durable;
        return side != null && side.isFull();
    }

    /** Where the last transaction ends. Takes no turn. */
    String position() {
        return position;
    }

    /** Past the backlogs, where a failing listener would keep the news from the application. */
    void captureEnded(String reason, String lastPosition) {
        turns.run(engine -> {
            whyOver = "capture has stopped: " + reason;
            for (Lane lane : all()) {
                SubscriptionFailure failure =
                        new SubscriptionFailure(lane.id(), "CAPTURE_STOPPED", reason, lastPosition);
                failures.publishLater(failure);
                if (lane instanceof PulledLane) {
                    put(lane, backlog -> backlog.add(failure));
                }
                lane.fatal = failure;
                lane.changed();
            }
            DurableSide side = durable;
            if (side != null) {
                side.captureEnded(reason, lastPosition);
            }
        });
    }

    /** Takes no more subscriptions, and returns those that there are. */
    List<Lane> stop() {
        return turns.call(engine -> {
            whyOver = "Rowcast has stopped";
            starts.cancelAll();
            return all();
        });
    }

    // All that follows is for the engine's turn.

    List<Lane> all() {
        return List.copyOf(lanes.values());
    }

    /** While no transaction is open. */
    void replace(SubscriptionEngine engine, Lane lane, Request request, boolean hasSnapshot) {
        if (lane.isClosed() || lane.fatal != null) {
            return;
        }
        lane.startOver(BRIDGE.openBacklog(engine, backlogBytes));
        lane.suspension = null;
        lane.inexact = null;
        if (!hasSnapshot) {
            report(lane, failure(lane, "GAP", "changes were missed, because its caller's rules have changed"));
        }
        Registration former = lane.registration;
        try {
            lane.registration = engine.replace(request, this);
            starts.replace(former, lane.registration);
        } catch (RowcastException refusal) {
            deny(engine, lane, refusal);
        }
    }

    void deny(SubscriptionEngine engine, Lane lane, RowcastException cause) {
        if (!lane.isClosed()) {
            SubscriptionFailure failure =
                    failure(lane, cause.code(), "it has ended, and its backlog is discarded: " + cause.detail());
            announce(lane, failure);
            lane.fatal = failure;
            starts.refuse(lane.registration, cause);
            remove(engine, lane, true);
        }
    }

    boolean has(String id) {
        return lanes.containsKey(id);
    }

    Starts starts() {
        return starts;
    }

    void attach(DurableSide side) {
        durable = side;
    }

    void moveTo(String newPosition) {
        position = newPosition;
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        Lane lane = lanes.get(subscription.id());
        if (lane == null) {
            others().onBatch(subscription, batch);
        } else if (isReceiving(lane)) {
            put(lane, backlog -> backlog.add(batch));
        }
    }

    @Override
    public void onBatches(Registration subscription, BatchRun batches) {
        Lane lane = lanes.get(subscription.id());
        if (lane == null) {
            others().onBatches(subscription, batches);
        } else if (isReceiving(lane)) {
            put(lane, backlog -> backlog.add(batches));
        } else {
            batches.close();
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        if (!lanes.containsKey(subscription.id())) {
            others().onUnanswered(subscription, cell);
            return;
        }
        onFailure(
                subscription,
                FailureReporter.unanswered(cell.subscription(), "column " + cell.column(), cell.position()));
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure engines) {
        SubscriptionFailure failure = FailureReporter.withRemedy(engines);
        starts.answered(List.of(subscription));
        Lane lane = lanes.get(subscription.id());
        if (lane == null) {
            others().onFailure(subscription, failure);
        } else {
            lane.inexact = failure;
            if (isReceiving(lane)) {
                report(lane, failure);
            }
        }
    }

    @Override
    public void onRecovered(Registration subscription) {
        Lane lane = lanes.get(subscription.id());
        if (lane == null) {
            others().onRecovered(subscription);
        } else {
            lane.inexact = null;
        }
    }

    private void inherit(SubscriptionEngine engine, Heirs.Heir heir, Request request, Consumer<Registration> open) {
        String change = heir.change();
        Consumer<Registration> openAndTell = open.andThen(registration -> {
            Lane lane = Objects.requireNonNull(lanes.get(registration.id()));
            if (change != null) {
                report(lane, failure(lane, "GAP", change + ", so a RESET follows"));
            }
        });
        Registration registration = heir.inheritance().register(request, openAndTell, this);
        if (change != null && heir.stateless()) {
            engine.reset(registration.id(), this);
        }
    }

    private ResultListener others() {
        return Objects.requireNonNull(durable).results();
    }

    private static boolean isReceiving(Lane lane) {
        return !lane.isSuspended() && lane.fatal == null;
    }

    /** A failure takes the same way as batches, so it keeps its place. A pushed lane publishes it on reaching it. */
    private void report(Lane lane, SubscriptionFailure failure) {
        if (lane instanceof PulledLane) {
            failures.reportLater(failure);
        }
        put(lane, backlog -> backlog.add(failure));
    }

    private void put(Lane lane, Consumer<Backlog> addition) {
        try {
            addition.accept(lane.backlog());
        } catch (RuntimeException e) {
            markBroken(lane, e);
            turns.defer(engine -> remove(engine, lane));
            return;
        }
        if (!lane.isSuspended() && lane.backlog().isFull()) {
            suspend(lane);
        }
        lane.changed();
    }

    private void suspend(Lane lane) {
        SubscriptionFailure failure = failure(
                lane,
                "BACKLOG_FULL",
                "more waits for its consumer than rowcast.delivery.backlog-size or backlog-disk allows. It gets no"
                        + " further changes until that has been handled, and then a RESET");
        lane.suspension = failure;
        turns.defer(engine -> {
            if (!lane.isClosed()) {
                engine.suspend(lane.id());
            }
        });
        failures.reportLater(failure);
        if (lane instanceof PulledLane) {
            put(lane, backlog -> backlog.add(failure));
        }
    }

    private void breakDown(SubscriptionEngine engine, Lane lane, Throwable cause) {
        if (!lane.isClosed()) {
            markBroken(lane, cause);
            remove(engine, lane);
        }
    }

    private void markBroken(Lane lane, Throwable cause) {
        String reason = "the backlog of subscription '" + lane.id() + "' could not be kept ("
                + FailureReporter.describe(cause)
                + "). Check rowcast.delivery.spill-directory and its free space";
        SubscriptionFailure failure = failure(lane, "BACKLOG_FAILED", reason);
        lane.fatal = failure;
        failures.reportLater(failure);
    }

    private void remove(SubscriptionEngine engine, Lane lane) {
        remove(engine, lane, false);
    }

    private void remove(SubscriptionEngine engine, Lane lane, boolean isDenied) {
        if (lanes.remove(lane.id(), lane)) {
            listed.remove(lane);
            starts.cancel(lane.registration());
            engine.unregister(lane.id());
            lane.discard(isDenied);
        }
    }

    private SubscriptionFailure failure(Lane lane, String code, String message) {
        return new SubscriptionFailure(lane.id(), code, message, position);
    }
}
