package io.rowcast.spring.internal.live;

import io.rowcast.engine.Column;
import java.util.List;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.Subscription;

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

    /** Whether its first batch begins a snapshot. */
    boolean hasSnapshot();

    /** The sequence of the first batch that has not been acknowledged. */
    long firstUnacknowledged();

    /** The sequence of the last batch that is stored; 0 for none. */
    long lastSequence();

    /** Some batches from this sequence on, which must not have been acknowledged. None if there is none yet. */
    List<StoredBatch> read(long sequence);

    /** Forgets the batches up to this sequence, which is at most the last. One that is acknowledged changes nothing. */
    void acknowledge(long sequence);

    /** Adds a RESET, and a snapshot if it takes them. Returns the sequence from which on they follow. */
    long reset();

    /** Whether it has been closed or deleted, or Rowcast has stopped, so that nothing more will come. */
    boolean hasEnded();

    /** Sets what is run when batches have been stored, its failure has changed or it has ended. It must not block. */
    void onChange(Runnable signal);
}
