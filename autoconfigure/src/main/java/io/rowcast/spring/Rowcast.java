package io.rowcast.spring;

import io.rowcast.ChangeBatch;
import io.rowcast.RowcastException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Subscribes to queries while the application runs. Thread-safe. */
public interface Rowcast {
    /**
     * Follows a query on watched tables. Once this returns, no later commit is missed. The consumer is called in order,
     * never concurrently, and again if it throws.
     *
     * @throws RowcastException if the query is wrong, past a limit, or reads a table that is not watched; with the code
     *     {@code UNAVAILABLE} while changes are not being captured
     */
    <T> Subscription subscribe(LiveQuery<T> query, Consumer<ChangeBatch<T>> batchConsumer);

    /**
     * As {@link #subscribe(LiveQuery, Consumer)}, for a query whose results go to its {@linkplain LiveQuery#topic topic}.
     *
     * @throws IllegalArgumentException if it has none
     */
    Subscription subscribe(LiveQuery<?> query);

    /**
     * Has the database run a query once, as its caller and with its windows in plain SQL. The engine's totals and rows play no
     * part, so the answer can be used to verify a subscription. Of its options, only the caller and the row type count.
     *
     * @throws RowcastException as {@link #subscribe} does, or if the read fails or is past the limits of a re-read
     */
    <T> List<T> read(LiveQuery<T> query);

    /**
     * Returns once all that was committed before the call has been delivered: by this instance, and to durable
     * subscriptions by any.
     *
     * @throws RowcastException with the code {@code TIMEOUT}, naming what is behind
     * @throws IllegalStateException if a listener or consumer calls it, since it would wait for itself
     */
    void sync(Duration timeout);
}
