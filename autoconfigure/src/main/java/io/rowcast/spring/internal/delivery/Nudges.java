package io.rowcast.spring.internal.delivery;

import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.read.SharedCall;
import java.time.Duration;

/**
 * Has a quiet database commit, while the engine waits for the stream to reach a fence. One commit serves all the fences before
 * it. For the engine's turn.
 */
final class Nudges {

    /** A nudge may have failed. If capture only lags, this is all that the wait costs. */
    private static final Duration AGAIN = Duration.ofSeconds(1);

    private final Turns turns;
    private final Ticker ticker;
    private final SharedCall<Boolean> commits;

    private boolean mayNudge = true;
    private boolean resting;

    Nudges(Turns turns, Ticker ticker, SharedCall<Boolean> commits) {
        this.turns = turns;
        this.ticker = ticker;
        this.commits = commits;
    }

    /** The engine may have been given a fence that is later than the last nudge. */
    void fenced() {
        mayNudge = true;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If it fails, the engine still waits.
    void turnEnded(SubscriptionEngine engine) {
        if (mayNudge && engine.awaitsCommit()) {
            mayNudge = false;
            commits.next();
            if (!resting) {
                resting = true;
                ticker.after(
                        AGAIN,
                        () -> turns.run(later -> {
                            resting = false;
                            mayNudge = true;
                        }));
            }
        }
    }
}
