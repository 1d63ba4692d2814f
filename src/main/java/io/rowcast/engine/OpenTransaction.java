package io.rowcast.engine;

/**
 * A transaction whose commit has not arrived yet. Its effects are staged, on disk when they are large, and nobody sees
 * them before {@link #commit}. Closing it without a commit discards them.
 */
public interface OpenTransaction extends AutoCloseable {

    /** Takes the next row change, in the order in which they were made. */
    void add(RowChange change);

    /**
     * Nets, numbers and publishes the staged effects, on this thread, and closes the transaction.
     *
     * @param position where it ends in the database's log; no two transactions have the same
     */
    void commit(String position, ResultListener listener);

    /** The same, with the id by which a {@link Fence} knows the transaction. */
    void commit(String position, long transactionId, ResultListener listener);

    @Override
    void close();
}
