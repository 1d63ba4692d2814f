package io.rowcast.spring.test;

import io.rowcast.Change;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.internal.listener.ListenerObserver;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.test.context.event.AfterTestMethodEvent;

/** What a context's declared subscriptions are, and what has happened to them in the current test. Thread-safe. */
final class Observations implements ListenerObserver, ApplicationListener<ApplicationEvent> {

    private final Map<String, Class<?>> rowTypes = new ConcurrentSkipListMap<>();
    private final AtomicLong calls = new AtomicLong();
    private volatile Test test = new Test();

    @Override
    public void declared(String subscription, Class<?> rowType) {
        rowTypes.put(subscription, rowType);
    }

    @Override
    public void handled(String subscription, List<? extends Change<?>> changes) {
        calls.incrementAndGet();
        for (Watch watch : test.watches) {
            if (watch.subscription().equals(subscription)) {
                watch.recording().add(changes);
            }
        }
    }

    @Override
    public void threw(String subscription, Throwable thrown) {
        calls.incrementAndGet();
        test.thrown.put(subscription, thrown);
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (event instanceof AfterTestMethodEvent) {
            Test over = test;
            test = new Test();
            over.endings.forEach(Runnable::run);
        } else if (event instanceof PayloadApplicationEvent<?> carrier
                && carrier.getPayload() instanceof SubscriptionFailure failure
                && rowTypes.containsKey(failure.subscription())) {
            test.failures.put(failure.subscription(), failure);
        }
    }

    /** By id. */
    Map<String, Class<?>> rowTypes() {
        return rowTypes;
    }

    /** How many calls of listeners have ended. */
    long calls() {
        return calls.get();
    }

    /** What each listener has last thrown in this test, by id. */
    Map<String, Throwable> thrown() {
        return test.thrown;
    }

    @Nullable
    SubscriptionFailure lastFailure(String subscription) {
        return test.failures.get(subscription);
    }

    void record(String subscription, Recording<?> recording) {
        test.watches.add(new Watch(subscription, recording));
    }

    void atEndOfTest(Runnable action) {
        test.endings.add(action);
    }

    private record Watch(String subscription, Recording<?> recording) {}

    private static final class Test {
        final Queue<Watch> watches = new ConcurrentLinkedQueue<>();
        final Queue<Runnable> endings = new ConcurrentLinkedQueue<>();
        final Map<String, Throwable> thrown = new ConcurrentSkipListMap<>();
        final Map<String, SubscriptionFailure> failures = new ConcurrentHashMap<>();
    }
}
