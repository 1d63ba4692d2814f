package io.rowcast.spring.internal.delivery;

import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A start waits for its first reads before it starts the source. On a MySQL that never pauses, a read needs the source, and
 * the rest of those waits are put off until that runs.
 */
public final class EarlyWaits {

    private final Thread starter = Thread.currentThread();
    private final CompletableFuture<Void> sourceNeeded = new CompletableFuture<>();

    // The starter's.
    private final List<Runnable> putOff = new ArrayList<>();
    private boolean over;

    /** On any thread. */
    void noteSourceNeeded() {
        sourceNeeded.complete(null);
    }

    /** May wait for the outcome. If it returns true, that is not there yet, and {@code later} is run in {@link #finish}. */
    public boolean putsOff(CompletableFuture<?> outcome, Deadline deadline, Runnable later) {
        if (!starter.equals(Thread.currentThread()) || over) {
            return false;
        }
        Waits.isDoneBy(deadline, CompletableFuture.anyOf(outcome, sourceNeeded));
        return !outcome.isDone() && sourceNeeded.isDone() && putOff.add(later);
    }

    /** Follows the source's start, on the same thread. Returns whether there were any. */
    public boolean finish() {
        over = true;
        putOff.forEach(Runnable::run);
        return !putOff.isEmpty();
    }
}
