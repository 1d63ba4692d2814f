package io.rowcast.spring.internal.durable;

import java.time.Duration;

/**
 * Decides when a position is stored that has nothing else with it. Until then the slot keeps its log. But storing it writes
 * to the log too, so a short way without a watched change is not worth it, or an idle application would never rest.
 */
final class BarePositions {

    static final Duration DELAY = Duration.ofSeconds(1);
    static final long WORTHWHILE_BYTES = 256 << 10;

    private boolean changedRows;

    /** So that the last stretch of a burst is released too. */
    private boolean afterLongWay;

    void rowsChanged() {
        changedRows = true;
    }

    /** @param distance of the position from the stored one */
    boolean isWorthStoring(long distance) {
        return distance > 0 && (changedRows || afterLongWay || distance >= WORTHWHILE_BYTES);
    }

    void stored(long distance) {
        changedRows = false;
        afterLongWay = distance >= WORTHWHILE_BYTES;
    }
}
