package io.rowcast;

/**
 * Something that kept one subscription from following a transaction. Other subscriptions are unaffected.
 *
 * @param subscription the id of the subscription
 * @param code a stable name for the kind of failure, such as {@code EVALUATION_FAILED}
 * @param message the cause, without row values
 * @param position where the transaction ends in the database's log
 */
public record SubscriptionFailure(String subscription, String code, String message, String position) {}
