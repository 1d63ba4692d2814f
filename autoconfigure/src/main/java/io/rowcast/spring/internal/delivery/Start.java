package io.rowcast.spring.internal.delivery;

import java.util.concurrent.CompletableFuture;

/**
 * How far a subscription's first read has come. Both are false if it needs no read of its own.
 *
 * @param begun done once that read has its fence, or has failed
 * @param answered done once it has been installed, or has failed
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
