package io.rowcast.spring.internal.source;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import java.time.Duration;
import java.util.Set;

/** All that follows the source: the engine with its subscriptions, and delivery. It can start again after a stop. */
public interface Subscribers {

    /** Whether the application declares no subscription. Needs no database. */
    boolean isEmpty();

    /**
     * Compiles and registers every declared subscription, and starts delivery. A wrong one fails the start.
     *
     * @param keySecret the secret for opaque row keys, which is the same on every start
     * @param generatedColumns whether changes carry the values of generated columns
     * @return the tables that they read
     */
    Set<Table> start(Catalog catalog, byte[] keySecret, boolean generatedColumns);

    /** Where the source sends transactions, between a start and a stop. */
    TransactionSink sink();

    /**
     * Takes no more transactions and lets listeners finish what is queued, for at most this long; then interrupts and
     * abandons them. What they did not finish is never released.
     */
    void stop(Duration timeout);
}
