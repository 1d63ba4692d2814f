package io.rowcast.spring.internal.durable;

import io.rowcast.spring.internal.ledger.Courier;
import io.rowcast.spring.internal.ledger.Puller;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Somebody takes a durable subscription's batches. */
public final class Claim {

    private final Supplier<Courier> couriers;
    private volatile Courier courier;

    final CompletableFuture<Boolean> revoked = new CompletableFuture<>();

    /** How many share it. {@link Claims} guards it. */
    int handles;

    volatile Runnable signal = () -> {};
    volatile boolean displaced;

    Claim(Supplier<Courier> couriers) {
        this.couriers = couriers;
        this.courier = couriers.get();
    }

    /** Goes on with a courier for the subscription's new backlog. */
    void renew() {
        Courier former = courier;
        Courier next = couriers.get();
        if (next instanceof Puller puller) {
            puller.onChange(signal);
        }
        courier = next;
        former.close();
        signal.run();
    }

    /** Whether it has ended because the subscription is no longer what was claimed, so that it may be claimed anew. */
    public boolean wasDisplaced() {
        return displaced;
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
