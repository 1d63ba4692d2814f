package io.rowcast.cdc;

import io.rowcast.engine.ResultListener;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Transaction;
import java.util.function.Consumer;

/** Takes what a {@link ChangeParser} reads: each transaction's row changes as they come, and then its commit. */
public interface ChangeSink {

    /** Feeds an engine change by change, so that a transaction need not fit in memory. */
    static ChangeSink dispatchingTo(SubscriptionEngine engine, ResultListener listener) {
        return new DispatchingSink(engine, listener);
    }

    /** Holds each transaction in memory, and hands it over at its commit. */
    static ChangeSink collecting(Consumer<Transaction> transactions) {
        return new CollectingSink(transactions);
    }

    /** Comes before a transaction's changes, with the stream's id for it or {@link Commit#NO_ID}. */
    default void begin(long transactionId) {}

    /** The current transaction has a logical message with this prefix. Only pgoutput and wal2json 2 tell that. */
    default void message(String prefix) {}

    /** A row change of the current transaction. The first one opens it. */
    void change(RowChange change);

    /** Ends the current transaction, which may have had no changes. */
    void commit(Commit commit);

    /** Discards the current transaction, if there is one. */
    void abort();
}
