package io.rowcast.engine;

import io.rowcast.SubscriptionFailure;

/** A listener for transactions that must give nothing but batches. */
@FunctionalInterface
interface BatchListener extends ResultListener {

    @Override
    default void onUnanswered(Registration subscription, UnansweredCell cell) {
        throw new AssertionError(cell);
    }

    @Override
    default void onFailure(Registration subscription, SubscriptionFailure failure) {
        throw new AssertionError(failure);
    }
}
