package io.rowcast.spring.internal.delivery;

import io.rowcast.engine.Registration;
import io.rowcast.engine.SubscriptionEngine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The new subscriptions that wait for their first read. For the engine's turn. */
public final class Starts {

    private final Map<Registration, Start> waiting = new HashMap<>();

    public Start watch(SubscriptionEngine engine, Registration subscription) {
        if (engine.awaitsRead(subscription.id())) {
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

    /** Call after an install: whoever arrived during the read of a kept result needs no read of its own. */
    void admitJoiners(SubscriptionEngine engine) {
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
