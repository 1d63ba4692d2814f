package io.rowcast.spring.crash;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Stops connections at chosen requests, so that the application stands at a known step when it is killed. */
final class Trap {

    /** What happens to a request that is caught. Nothing later passes on its connection. */
    enum Effect {
        /** The server never gets it. */
        HOLD,
        /** The server carries it out, and the application waits for the answer. */
        HOLD_ANSWER,
        /** The server carries it out, and the connection breaks instead of answering. */
        LOSE_ANSWER
    }

    private final Effect effect;
    private final Predicate<Request> catches;
    private final AtomicInteger sprung = new AtomicInteger();
    private int room;

    Trap(Effect effect, int connections, Predicate<Request> catches) {
        this.effect = effect;
        this.room = connections;
        this.catches = catches;
    }

    static Trap before(Predicate<Request> request) {
        return new Trap(Effect.HOLD, 1, request);
    }

    static Trap after(Predicate<Request> request) {
        return new Trap(Effect.HOLD_ANSWER, 1, request);
    }

    static Trap none() {
        return before(request -> false);
    }

    Effect effect() {
        return effect;
    }

    synchronized boolean takes(Request request) {
        if (room == 0 || !catches.test(request)) {
            return false;
        }
        room--;
        return true;
    }

    void spring() {
        sprung.incrementAndGet();
    }

    /** How many connections it has had its effect on. */
    int sprung() {
        return sprung.get();
    }
}
