package io.rowcast.spring.internal.ledger;

import io.rowcast.engine.StoredBatch;
import java.util.concurrent.CompletableFuture;

/** A destination that acknowledges by itself, and later, as a broker does. One thread at a time sends. */
public interface Outlet extends AutoCloseable {

    /**
     * Sends a batch's changes from an index on. More batches may follow before it is acknowledged. After a failure, all that
     * follow fail too, until it is rewound.
     *
     * @param requireClaim asks the store, on any thread, and throws unless this batch is still this instance's to send. The
     *     batch fails with that exception
     * @return done once the destination has all of them for good
     */
    CompletableFuture<?> send(StoredBatch batch, int fromIndex, Runnable requireClaim);

    /** Forgets what is unacknowledged. The first batch that is still due comes next. */
    default void rewind() {}

    /** Does not wait for what is unacknowledged. */
    @Override
    void close();
}
