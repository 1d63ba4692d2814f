package io.rowcast.spring.internal.ledger;

import io.rowcast.spring.internal.store.Ledger.Cursor;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A courier that calls a listener, and sets aside what the listener keeps failing on. An operator's request is carried out
 * between calls. Its future tells how many of the chosen changes, or paused batches, were delivered or discarded, once what
 * waited behind them has had its turn. It fails with {@code UNAVAILABLE} if the courier is closed first.
 */
public interface ListenerCourier extends Courier {

    /** The place of the batch or RESET at which it has paused, which can be retried or discarded like a parked change. */
    @Nullable
    Cursor pausedAt();

    /** One more attempt. A change that waits behind another is left where it is. */
    CompletableFuture<Long> retry(Cursor place);

    CompletableFuture<Long> retryAll();

    CompletableFuture<Long> discard(Cursor place);

    /** Also those that only wait behind another. */
    CompletableFuture<Long> discardAll();
}
