package io.rowcast.spring.internal.delivery;

import io.rowcast.engine.Fence;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The heartbeats whose fences capture has not passed yet, oldest first. For the engine's turn. */
final class PendingBeats {
    static final int MOST = 4096;

    private final Deque<Beat> beats = new ArrayDeque<>();
    private long added;
    private long taken;

    /** Returns its number, from 1. Past the limit it replaces the newest, whose windows then close later, never earlier. */
    long add(Instant time, Fence fence) {
        if (beats.size() == MOST) {
            beats.removeLast();
        }
        beats.add(new Beat(++added, time, fence));
        return added;
    }

    /** Removes those that a commit at this position passes, and returns their latest time. Null if there are none. */
    @Nullable
    Instant takePassedBy(String position) {
        Instant latest = null;
        while (!beats.isEmpty() && beats.element().fence().isPassedBy(position)) {
            Beat beat = beats.remove();
            taken = beat.number();
            latest = latest == null || beat.time().isAfter(latest) ? beat.time() : latest;
        }
        return latest;
    }

    /** Whether that beat, or one that has replaced it, has been taken. */
    boolean isTaken(long number) {
        return taken >= number;
    }

    private record Beat(long number, Instant time, Fence fence) {}
}
