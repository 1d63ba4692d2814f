package io.rowcast.spring.internal.durable;

import io.rowcast.SubscriptionFailure;
import org.jspecify.annotations.Nullable;

/** A failure apart from its subscription, so that a million can share it. */
public record Fault(String code, String message, String position) {

    public static @Nullable Fault from(@Nullable SubscriptionFailure failure) {
        return failure == null ? null : new Fault(failure.code(), failure.message(), failure.position());
    }

    public SubscriptionFailure of(String subscription) {
        return new SubscriptionFailure(subscription, code, message, position);
    }
}
