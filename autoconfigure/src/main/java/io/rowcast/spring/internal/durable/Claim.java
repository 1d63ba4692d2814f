package io.rowcast.spring.internal.durable;

import java.util.concurrent.atomic.AtomicInteger;
import io.rowcast.spring.internal.ledger.Courier;

/** Somebody takes a durable subscription's batches. */
public final class Claim {

    private final Courier courier;

    /** How many share it. */
    final AtomicInteger handles = new AtomicInteger(1);

    volatile Runnable signal = () -> {};

    Claim(Courier courier) {
        this.courier = courier;
    }

    public Courier courier() {
        return courier;
    }

    /** Sets what is run, in the engine's turn, when the subscription has failed. */
    public void onFailure(Runnable newSignal) {
        signal = newSignal;
    }
}
