package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;

/**
 * Receives a transaction's effects, on the engine's thread. For each subscription, batches come in order. A listener
 * may unregister subscriptions, but not register or dispatch.
 */
public interface ResultListener {

    /** The subscription's next batch. */
    void onBatch(Registration subscription, ChangeBatch<Row> batch);

    /** Takes the place of a change that depends on a cell which the source did not send. */
    void onUnanswered(Registration subscription, UnansweredCell cell);

    /** The database would raise an error for a row, or a read has failed. The subscription stays registered. */
    void onFailure(Registration subscription, SubscriptionFailure failure);

    /** A snapshot. Override this to read it on another thread, at the consumer's pace: it may be large. */
    default void onBatches(Registration subscription, BatchRun batches) {
        try (batches) {
            batches.forEachRemaining(batch -> onBatch(subscription, batch));
        }
    }

    /** What a failure reported has been mended, and the subscription's batches are exact again. */
    default void onRecovered(Registration subscription) {}
}
