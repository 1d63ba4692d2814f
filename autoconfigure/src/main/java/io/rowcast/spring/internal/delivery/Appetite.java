package io.rowcast.spring.internal.delivery;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Role;
import java.time.Duration;
import java.util.function.Supplier;

/** Lets a follower do without the relay once nothing on it has needed transactions for a while. Thread-safe. */
public final class Appetite {

    /** Asking again takes about a fifth of a second, which a client that reconnects should not pay. */
    private static final Duration LINGER = Duration.ofSeconds(5);

    private static final Duration LOOK = Duration.ofMillis(500);

    private final Role role;
    private final Lanes lanes;
    private final Ticker ticker;
    private int users;
    private Deadline sated = Deadline.after(LINGER);

    Appetite(Role role, Lanes lanes, Ticker ticker) {
        this.role = role;
        this.lanes = lanes;
        this.ticker = ticker;
    }

    /** Call once the start is over. Until then, subscriptions of the last one may yet go on from where it was. */
    public void watch() {
        if (!role.ownsShards()) {
            ticker.every(LOOK, this::look);
        }
    }

    /** Transactions that flow during this step go on doing so, and for a while after it. */
    public <T> T whileUsing(Supplier<T> step) {
        return whileProbing(() -> {
            try {
                return step.get();
            } finally {
                linger();
            }
        });
    }

    /** The same without the while after it, so that a measurement of the lag does not keep itself going. */
    <T> T whileProbing(Supplier<T> step) {
        count(1);
        try {
            return step.get();
        } finally {
            count(-1);
        }
    }

    private synchronized void count(int change) {
        users += change;
    }

    private synchronized void linger() {
        sated = Deadline.after(LINGER);
    }

    private synchronized void look() {
        if (lanes.listed().findAny().isPresent()) {
            linger();
        } else if (users == 0 && sated.hasPassed()) {
            role.relinquish();
        }
    }
}
