package io.rowcast.spring.listeners;

import io.rowcast.Change;
import io.rowcast.SubscriptionFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.context.event.EventListener;

/** What an application's listeners were given, by subscription. */
class Received {

    final List<SubscriptionFailure> failures = new CopyOnWriteArrayList<>();
    private final Map<String, List<Change<?>>> changes = new ConcurrentHashMap<>();

    void add(Change<?> change) {
        of(change.subscription()).add(change);
    }

    List<Change<?>> of(String subscription) {
        return changes.computeIfAbsent(subscription, id -> new CopyOnWriteArrayList<>());
    }

    /** Each change's kind and id: {@code INSERTED 1}. */
    List<String> keys(String subscription) {
        return of(subscription).stream()
                .map(change -> change.kind() + " " + change.key().get("id"))
                .toList();
    }

    List<Object> rows(String subscription) {
        return of(subscription).stream().<Object>map(Change::row).toList();
    }

    /** The rows that the changes leave. */
    List<Object> result(String subscription) {
        Map<List<Object>, Object> result = new LinkedHashMap<>();
        for (Change<?> change : of(subscription)) {
            List<Object> key =
                    change.key().columns().stream().map(change.key()::get).toList();
            if (change.kind() == Change.Kind.DELETED) {
                result.remove(key);
            } else {
                result.put(key, change.row());
            }
        }
        return new ArrayList<>(result.values());
    }

    @EventListener
    void on(SubscriptionFailure failure) {
        failures.add(failure);
    }
}
