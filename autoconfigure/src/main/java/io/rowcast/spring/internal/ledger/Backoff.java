package io.rowcast.spring.internal.ledger;

import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import java.util.function.Consumer;

/** The pauses after failures in a row. One thread at a time. */
final class Backoff {

    private final DeliverySettings settings;
    private final Consumer<Duration> wakeAfter;
    private int failures;
    private Deadline end = Deadline.after(Duration.ZERO);

    Backoff(DeliverySettings settings, Consumer<Duration> wakeAfter) {
        this.settings = settings;
        this.wakeAfter = wakeAfter;
    }

    /** Counts a failure, and returns the pause that it begins. */
    Duration fail() {
        Duration pause = settings.pauseAfter(++failures);
        end = Deadline.after(pause);
        wakeAfter.accept(pause);
        return pause;
    }

    int failures() {
        return failures;
    }

    boolean isPausing() {
        return failures > 0 && !end.hasPassed();
    }

    void reset() {
        failures = 0;
    }
}
