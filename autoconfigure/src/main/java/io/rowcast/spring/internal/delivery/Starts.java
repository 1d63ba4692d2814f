package io.rowcast.spring.internal.delivery;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.engine.Registration;
import io.rowcast.engine.SubscriptionEngine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The new subscriptions that wait for their first read. For the engine's turn. */
public final class Starts {

    private final Map<Registration, Start> waiting = new HashMap<>();

    private final Nudges nudges;
    private boolean reviewDue;

    Starts(Nudges nudges) {
        this.nudges = nudges;
    }

    public Start watch(SubscriptionEngine engine, Registration subscription) {
        nudges.fenced();
        if (engine.awaitsRead(subscription.id())) {
            reviewSoon();
            return waiting.computeIfAbsent(subscription, first -> new Start());
        }
        Start start = new Start();
        start.settle(false);
        return start;
    }

    /** The subscription has ended. */
    public void cancel(Registration subscription) {
        Start start = waiting.remove(subscription);
        if (start != null) {
            start.cancel();
        }
    }

    void refuse(Registration subscription, RowcastException cause) {
        Start start = waiting.remove(subscription);
        if (start != null) {
            start.begun().completeExceptionally(cause);
            start.answered().completeExceptionally(cause);
        }
    }

    /** Whoever waits for the former now waits for the one that has replaced it. */
    void replace(Registration former, Registration next) {
        nudges.fenced();
        reviewSoon();
        Start start = waiting.remove(former);
        if (start != null) {
            waiting.put(next, start);
        }
    }

    void cancelAll() {
        List.copyOf(waiting.keySet()).forEach(this::cancel);
    }

    void begun(List<Registration> subscriptions) {
        subscriptions.stream()
                .map(waiting::get)
                .filter(Objects::nonNull)
                .forEach(start -> start.begun().complete(true));
    }

    void answered(List<Registration> subscriptions) {
        subscriptions.forEach(subscription -> settle(subscription, true));
    }

    /** A retained result may need further reads. Whoever arrived during the read of a kept result needs none of its own. */
    void installed(SubscriptionEngine engine, List<Registration> subscriptions) {
        nudges.fenced();
        answered(subscriptions.stream()
                .filter(subscription -> subscription.tier() != Tier.RETAIN || !engine.awaitsRead(subscription.id()))
                .toList());
        admitJoiners(engine);
    }

    /** The engine is about to look for its next read, and may find that it has the rows already. */
    void reviewSoon() {
        reviewDue = true;
    }

    /** Call once it has looked, unless a transaction is open. */
    void review(SubscriptionEngine engine) {
        if (reviewDue) {
            admitJoiners(engine);
            // With that commit a caller's memberships take effect, and the rows that they admit may be held already.
            reviewDue = !waiting.isEmpty() && engine.awaitsCommit();
        }
    }

    private void admitJoiners(SubscriptionEngine engine) {
        waiting.keySet().stream()
                .filter(subscription -> !engine.awaitsRead(subscription.id()))
                .toList()
                .forEach(subscription -> settle(subscription, false));
    }

    private void settle(Registration subscription, boolean ownRead) {
        Start start = waiting.remove(subscription);
        if (start != null) {
            start.settle(ownRead);
        }
    }
}
