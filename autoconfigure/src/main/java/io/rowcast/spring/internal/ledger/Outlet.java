package io.rowcast.spring.internal.ledger;

import io.rowcast.engine.StoredBatch;
import java.util.concurrent.CompletableFuture;

/** A destination that acknowledges by itself, and later, as a broker does. One thread at a time sends. */
public interface Outlet extends AutoCloseable {

    /**
     * Sends a batch's changes from an index on. More batches may follow before it is acknowledged. After a failure, all from
     * the first batch that was not acknowledged is sent again.
     *
     * @return done once the destination has all of them for good
     */
    CompletableFuture<?> send(StoredBatch batch, int fromIndex);

    /** Does not wait for what is unacknowledged. */
    @Override
    void close();
}
