package io.rowcast.spring.internal.ledger;

/** What may be delivered of each claimed subscription. Thread-safe, and never waits. */
public interface Clearances {

    /** The last sequence of the backlog that it had under an earlier number; 0 if there was none. */
    long discardedThrough(long subscription);

    /** While this is false its batches stay in the store. Its courier must be {@linkplain Courier#wake woken} afterwards. */
    boolean mayDeliver(long subscription);

    /** The last batch that is known to be of the query that was claimed. The store may have later ones, of an edit. */
    default long knownThrough(long subscription) {
        return Long.MAX_VALUE;
    }
}
