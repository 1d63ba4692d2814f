package io.rowcast.spring.internal.delivery;

import java.util.concurrent.CompletableFuture;

/**
 * How far a subscription's first reads have come. Both are false if it needs no read of its own.
 *
 * @param begun done once one of them has its fence, or has failed
 * @param answered done once all have been installed, or one has failed
 */
public record Start(CompletableFuture<Boolean> begun, CompletableFuture<Boolean> answered) {

    Start() {
        this(new CompletableFuture<>(), new CompletableFuture<>());
    }

    void settle(boolean ownRead) {
        begun.complete(ownRead);
        answered.complete(ownRead);
    }

    void cancel() {
        begun.cancel(false);
        answered.cancel(false);
    }
}
