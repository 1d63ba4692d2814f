package io.rowcast.spring.internal.live;

import io.rowcast.engine.Column;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.ledger.Puller;
import java.util.List;

/**
 * A client's durable subscription, whose batches stay in the store until they are acknowledged. It is a handle for one
 * request or stream, and several may be open at once. Thread-safe. A call that needs the store may wait for it, and is refused
 * with {@code UNAVAILABLE} while that is down.
 */
public interface DurableFeed extends Subscription {

    /** Whether the call that returned it has also made it. */
    boolean isNew();

    /** Stays the same over restarts, and differs once it has been deleted and made again. */
    String incarnation();

    List<Column> columns();

    /** Shared by all its open handles. Use this handle's {@link #close} and {@link #onChange}, not the puller's. */
    Puller puller();

    /** Adds a RESET, and a snapshot if it takes them. Returns the sequence from which on they follow. */
    long reset();

    /** Whether it has been closed or deleted, or Rowcast has stopped, so that nothing more will come. */
    boolean hasEnded();

    /**
     * Sets what is run when there may be a batch or a failure, or it has ended, in place of what any handle has set. It must
     * only schedule work.
     */
    void onChange(Runnable signal);
}
