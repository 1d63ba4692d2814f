package io.rowcast.spring.internal.ledger;

import io.rowcast.engine.StoredBatch;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A courier whose one reader fetches and acknowledges batches by itself. It begins at the first batch that is not
 * acknowledged. No method but {@link #awaitDelivered} waits, or reaches the store on the caller's thread. A future fails with
 * {@code UNAVAILABLE} if the store cannot be reached or the puller is closed.
 */
public interface Puller extends Courier {

    /** The next batch. After null, the signal is run once there may be one. */
    @Nullable
    StoredBatch poll();

    /** Sets what is run when there may be a batch or a failure, or it has ended. It must only schedule work. */
    void onChange(Runnable signal);

    /**
     * Goes on after this batch, or after the last acknowledged one if that is later. It takes effect before the next poll.
     *
     * @return false if there has been no such batch. It has then been rewound
     */
    CompletableFuture<Boolean> startAfter(long sequence);

    /**
     * Acknowledges every batch through this one. Doing so again changes nothing.
     *
     * @return true once that is in the store; false, and nothing is acknowledged, if there has been no such batch
     */
    CompletableFuture<Boolean> acknowledge(long sequence);

    /** The sequence of the first batch that is not acknowledged. It is known once any of its futures has had an answer. */
    long firstUnacknowledged();

    /** Whether it is closed, or Rowcast has stopped. */
    boolean hasEnded();
}
