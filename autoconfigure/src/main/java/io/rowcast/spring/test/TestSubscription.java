package io.rowcast.spring.test;

import io.rowcast.Change;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a subscription delivers during one test, up to 100,000 changes. Use it from the test's thread.
 *
 * <p>Each method first waits until all that has been committed is delivered, so it can also show that nothing came. It throws
 * an {@link AssertionError} if that takes too long, if the subscription has failed, or if the test's own transaction is open.
 *
 * @param <T> the type of a result row
 */
public final class TestSubscription<T> {

    private final Recording<T> recording;
    private final Runnable await;
    private final Supplier<String> description;

    TestSubscription(Recording<T> recording, Runnable await, Supplier<String> description) {
        this.recording = recording;
        this.await = await;
        this.description = description;
    }

    /** The changes since the last call of this or of {@link #assertChanges}, in order. */
    public List<Change<T>> awaitChanges() {
        await.run();
        return recording.takeNew();
    }

    /** As {@link #awaitChanges}, for assertions. */
    public ChangesAssert<T> assertChanges() {
        return ChangesAssert.of(awaitChanges()).as("%s", description.get());
    }

    /**
     * The rows that all its changes in this test add up to, in the order in which they entered. That is the query's result if it
     * began with a snapshot or on empty tables, and delivers every kind of change.
     */
    public List<T> awaitRows() {
        await.run();
        return recording.rows();
    }
}
