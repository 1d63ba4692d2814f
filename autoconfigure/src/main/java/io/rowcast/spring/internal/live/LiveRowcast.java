package io.rowcast.spring.internal.live;

import io.rowcast.ChangeBatch;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.delivery.SyncWait;
import io.rowcast.spring.internal.plan.Translated;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.springframework.beans.factory.BeanFactory;

/** The application's way to the hub. */
public final class LiveRowcast implements Rowcast {

    /** As good as for ever, and still a number of nanoseconds. */
    private static final Duration LONGEST = Duration.ofDays(365 * 100);

    private final Hub hub;
    private final BeanFactory beans;

    public LiveRowcast(Hub hub, BeanFactory beans) {
        this.hub = hub;
        this.beans = beans;
    }

    @Override
    @SuppressWarnings("unchecked") // The query's mapper makes values of T.
    public <T> Subscription subscribe(LiveQuery<T> query, Consumer<ChangeBatch<T>> batchConsumer) {
        Objects.requireNonNull(batchConsumer, "batchConsumer");
        hub.acrossRestarts(hub::run);
        Translated translated = Translated.of(query, beans);
        if (translated.topic() != null) {
            throw new IllegalArgumentException("The results of a query with a topic go there, so it takes no consumer");
        }
        Recipient.Receiver<ChangeBatch<?>> consumer = batch -> batchConsumer.accept((ChangeBatch<T>) batch);
        return translated.isDurable()
                ? hub.acrossRestarts(() -> DurableSubscription.open(hub, translated, consumer))
                : PushedSubscription.open(hub, translated, consumer);
    }

    @Override
    public Subscription subscribe(LiveQuery<?> query) {
        Translated translated = Translated.of(query, beans);
        if (translated.topic() == null) {
            throw new IllegalArgumentException("A query without a topic needs a consumer");
        }
        return hub.acrossRestarts(() -> DurableSubscription.open(hub, translated, null));
    }

    @Override
    @SuppressWarnings("unchecked") // The query's mapper makes values of T.
    public <T> List<T> read(LiveQuery<T> query) {
        return (List<T>) hub.acrossRestarts(() -> SingleRead.of(hub.run(), Translated.of(query, beans)));
    }

    @Override
    public void sync(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("The timeout must not be negative, but is " + timeout);
        }
        Duration patience = Collections.min(List.of(timeout, LONGEST));
        Deadline deadline = Deadline.after(patience);
        hub.acrossRestarts(deadline, () -> {
            hub.durables().sync(new SyncWait(patience, deadline));
            return true;
        });
    }
}
