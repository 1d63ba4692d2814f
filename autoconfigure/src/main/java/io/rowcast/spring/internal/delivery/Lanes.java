package io.rowcast.spring.internal.delivery;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Backlog;
import io.rowcast.engine.BatchRun;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.UnansweredCell;
import io.rowcast.spring.internal.read.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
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
 * The engine's subscriptions, and the listener that puts their results in their lanes. A method that is given no engine
 * takes a turn itself, unless it says otherwise.
 */
final class Lanes implements ResultListener {

    private final Turns turns;
    private final Ticker ticker;
    private final FailureReporter failures;
    private final long backlogBytes;
    private final Map<Registration, Lane> lanes = new LinkedHashMap<>();
    private final Set<String> ids = new HashSet<>();
    private final Map<PushedLane, Boolean> full = new ConcurrentHashMap<>();
    private final Set<Lane> owedRows = new HashSet<>();
    private final Set<Lane> awaitingRead = new HashSet<>();
    private boolean failingByKey;
    private ReleaseOrder.@Nullable Ticket ticket;
    private volatile String position = "0/0";
    private volatile @Nullable String whyOver;
    private volatile @Nullable String whyBroken;

    Lanes(Turns turns, Ticker ticker, FailureReporter failures, long backlogBytes) {
        this.turns = turns;
        this.ticker = ticker;
        this.failures = failures;
        this.backlogBytes = backlogBytes;
    }

    /** @param afterGap whether it has missed changes, and has no snapshot to make up for them */
    <L extends Lane> L add(String id, Request request, boolean afterGap, BiFunction<Registration, Backlog, L> factory) {
        return turns.call(engine -> {
            requireCapture();
            if (ids.contains(id)) {
                throw new RowcastException("DUPLICATE_ID", "'" + id + "' is the id of another subscription", null);
            }
            Registration registration = engine.register(request);
            L lane = factory.apply(registration, engine.openBacklog(backlogBytes));
            ids.add(id);
            lanes.put(registration, lane);
            if (afterGap) {
                report(lane, failure(lane, "GAP", "changes were missed while Rowcast was stopped"));
                engine.reset(id, this);
            }
            if (engine.awaitsRead(id)) {
                awaitingRead.add(lane);
            } else {
                settle(lane, false);
            }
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

    /** Takes no turn. */
    void later(Runnable task) {
        ticker.after(Duration.ZERO, task);
    }

    /** Takes no turn. */
    void requireCapture() {
        String reason = whyOver;
        if (reason != null) {
            throw Waits.unavailable(reason);
        }
    }

    /** Whether no more changes will come. Takes no turn. */
    boolean isOver() {
        return whyOver != null;
    }

    /** A declared lane that is full, if there is one. Takes no turn. */
    @Nullable
    PushedLane anyFull() {
        for (PushedLane lane : full.keySet()) {
            // Atomic, so that a mark that is set meanwhile stays.
            if (full.computeIfPresent(lane, (same, mark) -> (!lane.isClosed() && lane.backlog.isFull()) ? mark : null)
                    != null) {
                return lane;
            }
        }
        return null;
    }

    /** Why a declared lane has lost entries, if one has. Takes no turn. */
    @Nullable
    String whyBroken() {
        return whyBroken;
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
        });
    }

    /** Takes no more subscriptions, and returns those that there are. */
    List<Lane> stop() {
        return turns.call(engine -> {
            whyOver = "Rowcast has stopped";
            return all();
        });
    }

    // All that follows is for the engine's turn.

    List<Lane> all() {
        return List.copyOf(lanes.values());
    }

    void started(List<Registration> registrations) {
        lanesOf(registrations).forEach(lane -> lane.started.complete(true));
    }

    void answered(List<Registration> registrations) {
        lanesOf(registrations).forEach(lane -> settle(lane, true));
    }

    /** Call after an install: whoever arrived during the read of a kept result needs no read of its own. */
    void admitJoiners(SubscriptionEngine engine) {
        awaitingRead.stream()
                .filter(lane -> !engine.awaitsRead(lane.id()))
                .toList()
                .forEach(lane -> settle(lane, false));
    }

    /** The call reports the failure of a read by key. A declared lane that hears of it is owed rows until it recovers. */
    void failingByKey(Runnable call) {
        failingByKey = true;
        try {
            call.run();
        } finally {
            failingByKey = false;
        }
    }

    /** No read by key is wanted any more. */
    void rowsSettled() {
        owedRows.clear();
    }

    /** Whether a declared lane lacks changes that are in no backlog, and for which the engine has stopped waiting. */
    boolean anyIsOwedRows() {
        return !owedRows.isEmpty() || whyBroken != null;
    }

    void moveTo(String newPosition) {
        position = newPosition;
    }

    /** What declared lanes get during the call keeps this transaction in the slot. */
    void holding(ReleaseOrder.@Nullable Ticket held, Runnable call) {
        ticket = held;
        try {
            call.run();
        } finally {
            ticket = null;
        }
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        Lane lane = receiving(subscription);
        if (lane != null) {
            put(lane, backlog -> backlog.add(batch));
        }
    }

    @Override
    public void onBatches(Registration subscription, BatchRun batches) {
        Lane lane = receiving(subscription);
        if (lane == null) {
            batches.close();
        } else {
            put(lane, backlog -> backlog.add(batches));
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        onFailure(
                subscription,
                FailureReporter.unanswered(cell.subscription(), "column " + cell.column(), cell.position()));
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        Lane lane = lanes.get(subscription);
        if (lane != null) {
            lane.inexact = failure;
            settle(lane, true);
            // A kept result that is read again looks like a read by key, but the next start reads it too.
            if (failingByKey && lane.isDeclared() && subscription.tier() == Tier.MATCH) {
                owedRows.add(lane);
            }
            if (receiving(subscription) != null) {
                report(lane, failure);
            }
        }
    }

    @Override
    public void onRecovered(Registration subscription) {
        Lane lane = lanes.get(subscription);
        if (lane != null) {
            lane.inexact = null;
            owedRows.remove(lane);
        }
    }

    private void settle(Lane lane, boolean ownRead) {
        awaitingRead.remove(lane);
        lane.started.complete(ownRead);
        lane.answered.complete(ownRead);
    }

    private Stream<Lane> lanesOf(List<Registration> registrations) {
        return registrations.stream().map(lanes::get).filter(Objects::nonNull);
    }

    private @Nullable Lane receiving(Registration subscription) {
        Lane lane = lanes.get(subscription);
        return lane == null || lane.isSuspended() || lane.fatal != null ? null : lane;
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
            addition.accept(lane.backlog);
        } catch (RuntimeException e) {
            markBroken(lane, e);
            turns.defer(engine -> remove(engine, lane));
            return;
        }
        if (lane instanceof PushedLane pushed && lane.isDeclared()) {
            if (ticket != null) {
                pushed.hold(ticket);
            }
            if (lane.backlog.isFull()) {
                full.put(pushed, true);
            }
        } else if (!lane.isSuspended() && lane.backlog.isFull()) {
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
                + (cause.getCause() instanceof IOException disk
                        ? disk
                        : cause.getClass().getName())
                + "). Check rowcast.delivery.spill-directory and its free space";
        SubscriptionFailure failure = failure(lane, "BACKLOG_FAILED", reason);
        lane.fatal = failure;
        failures.reportLater(failure);
        if (lane.isDeclared()) {
            whyBroken = reason;
            if (ticket != null) {
                // For good, so that the next start delivers what is lost here.
                ticket.hold();
            }
        }
    }

    private void remove(SubscriptionEngine engine, Lane lane) {
        if (lanes.remove(lane.registration()) != null) {
            ids.remove(lane.id());
            awaitingRead.remove(lane);
            engine.unregister(lane.id());
            lane.discard();
        }
    }

    private SubscriptionFailure failure(Lane lane, String code, String message) {
        return new SubscriptionFailure(lane.id(), code, message, position);
    }
}
