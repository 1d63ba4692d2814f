package io.rowcast.spring.internal.durable;

import io.rowcast.spring.internal.ledger.Courier;
import java.util.concurrent.CompletableFuture;

/** Somebody takes a durable subscription's batches. */
public final class Claim {

    private final Courier courier;

    final CompletableFuture<Boolean> revoked = new CompletableFuture<>();

    /** How many share it. {@link Claims} guards it. */
    int handles;

    volatile Runnable signal = () -> {};

    Claim(Courier courier) {
        this.courier = courier;
    }

    public Courier courier() {
        return courier;
    }

    /** Adds what is run once it has ended, other than by a stop. It must not wait or throw. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void whenRevoked(Runnable action) {
        revoked.thenRun(action);
    }

    /** Sets what is run, in the engine's turn, when the subscription has failed. */
    public void onFailure(Runnable newSignal) {
        signal = newSignal;
    }
}
