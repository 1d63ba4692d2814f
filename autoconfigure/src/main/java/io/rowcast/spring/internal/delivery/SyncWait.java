package io.rowcast.spring.internal.delivery;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The time that one call of {@code sync} has. */
public record SyncWait(Duration timeout, Deadline deadline) {

    public <T> T until(Future<T> outcome, Supplier<String> behind) {
        return Waits.until(deadline, outcome, () -> late(behind.get()));
    }

    public RowcastException unhandled(String subscription, @Nullable SubscriptionFailure failure) {
        return late("subscription '" + subscription + "' has not handled its changes"
                + (failure == null ? "" : " (" + failure.code() + ": " + failure.message() + ")"));
    }

    public RowcastException late(String behind) {
        return new RowcastException("TIMEOUT", "after " + timeout.toMillis() + " ms, " + behind, null);
    }
}
