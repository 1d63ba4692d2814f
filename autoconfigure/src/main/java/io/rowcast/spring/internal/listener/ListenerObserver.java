package io.rowcast.spring.internal.listener;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.spring.internal.delivery.Recipient;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A bean that sees what declared subscriptions hand to listeners and events, on their threads. The test support has one. */
public interface ListenerObserver {

    /** At each start, for each that has no topic. */
    void declared(String subscription, Class<?> rowType);

    /** The listener has returned. Its transaction may yet fail, and then the same changes come again. */
    void handled(String subscription, List<? extends Change<?>> changes);

    void threw(String subscription, Throwable thrown);

    static Recipient attach(ListenerObserver observer, Recipient recipient, Class<?> rowType) {
        String id = recipient.subscription();
        observer.declared(id, rowType);
        // Events are published one by one, and then once more as a batch.
        Function<ChangeBatch<?>, List<? extends Change<?>>> unseen =
                batch -> recipient.changes() == null ? batch.changes() : List.of();
        return new Recipient(
                        id,
                        recipient.mapper(),
                        recipient.width(),
                        observed(observer, id, recipient.changes(), List::of),
                        observed(observer, id, recipient.batches(), unseen))
                .in(recipient.transaction());
    }

    private static <T> Recipient.@Nullable Receiver<T> observed(
            ListenerObserver observer,
            String id,
            Recipient.@Nullable Receiver<T> receiver,
            Function<T, List<? extends Change<?>>> changes) {
        if (receiver == null) {
            return null;
        }
        return value -> {
            try {
                receiver.receive(value);
            } catch (Throwable thrown) {
                observer.threw(id, thrown);
                throw thrown;
            }
            observer.handled(id, changes.apply(value));
        };
    }
}
