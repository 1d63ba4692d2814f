package io.rowcast;

import java.util.List;

/**
 * One transaction's net effect on one result: each key once, in the order first touched. A large transaction spans
 * several batches. Batches are immutable and may be handed to other threads.
 *
 * @param <T> the type of a result row
 */
public interface ChangeBatch<T> {

    /** The id of the subscription whose result changed. */
    String subscription();

    /** Counts the subscription's batches from 1, without gaps. */
    long sequence();

    /** Where the transaction ends in the database's log, as the database writes it: {@code 0/1A2B3C8}. */
    String position();

    /** Never empty. */
    List<Change<T>> changes();

    /** Whether this is the transaction's last batch, after which the result is one that the database had. */
    boolean complete();
}
