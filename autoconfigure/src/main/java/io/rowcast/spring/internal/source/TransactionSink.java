package io.rowcast.spring.internal.source;

import io.rowcast.engine.RowChange;

/**
 * Takes whole transactions in commit order, on the capture thread. A call may block while listeners catch up; it is
 * released by stopping the sink or interrupting the thread.
 */
public interface TransactionSink {

    /** A row change of the current transaction. The first one opens it. */
    void change(RowChange change) throws InterruptedException;

    /**
     * Ends the current transaction, which may have had no changes. Other connections can see it by now.
     *
     * @param position where it ends in the database's log
     * @param release run at most once, on any thread and in commit order, when the source may forget this transaction
     *     and all before it; a later transaction's may run in its place; it must not block
     */
    void commit(String position, long transactionId, Runnable release) throws InterruptedException;

    /** Discards the current transaction, if there is one, because the source will send it again. */
    void abort();

    /**
     * No transaction follows until the next start. Does not block.
     *
     * @param reason the cause and remedy, without row values
     * @param position where the last transaction that the sink has taken ends
     */
    void ended(String reason, String position);
}
