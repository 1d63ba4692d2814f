package io.rowcast.internal.bridge;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.BatchRun;
import org.jspecify.annotations.Nullable;

/**
 * A queue of one subscription's batches and failures, from {@link Bridge#openBacklog}. It moves to disk when
 * it grows, so that the engine never waits for a consumer. Thread-safe.
 */
public interface Backlog extends AutoCloseable {
    /**
     * Takes a batch that the engine made, even when it is full.
     *
     * @throws java.io.UncheckedIOException if the disk fails
     */
    void add(ChangeBatch<Row> batch);

    /** Takes the run over, without reading it. */
    void add(BatchRun run);

    void add(SubscriptionFailure failure);

    /** Removes the oldest entry. Null if there is none. */
    @Nullable
    Entry poll();

    /** How many entries it has ever taken. Each batch of a run is one. */
    long added();

    /** How many of them have been polled. */
    long polled();

    /** Whether it is past its own limit, or has entries on disk while the engine is past the limit of all. */
    boolean isFull();

    /** Discards what is left. Later additions are discarded too. */
    @Override
    void close();

    /** A batch or a failure. */
    record Entry(@Nullable ChangeBatch<Row> batch, @Nullable SubscriptionFailure failure) {}
}
