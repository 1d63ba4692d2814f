package io.rowcast.spring.internal.durable;

import io.rowcast.SubscriptionFailure;

/** A failure apart from its subscription, so that a million can share it. */
public record Fault(String code, String message, String position) {

    public SubscriptionFailure of(String subscription) {
        return new SubscriptionFailure(subscription, code, message, position);
    }
}
