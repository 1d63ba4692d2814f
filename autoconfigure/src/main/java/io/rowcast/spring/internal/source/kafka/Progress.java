package io.rowcast.spring.internal.source.kafka;

import io.rowcast.engine.Fence;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Positions;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;

/** Counts the source's commits, and the requests for one. Thread-safe. */
final class Progress {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private long position;
    private long nudges;
    private long served;
    private boolean closed;

    synchronized void startAt(long stored) {
        position = stored;
    }

    synchronized long advance() {
        return ++position;
    }

    synchronized Fence fence() {
        return Fence.upTo(0, Positions.text(position));
    }

    /** Returns once the sink has all that the topics held at the call, and a commit after that. */
    synchronized void nudge() throws SQLException {
        long own = ++nudges;
        Deadline deadline = Deadline.after(PATIENCE);
        try {
            while (served < own) {
                if (closed) {
                    throw new SQLException("Capture has been stopped");
                }
                if (deadline.hasPassed()) {
                    throw new SQLTimeoutException(
                            "The topics have not been read to their ends within " + PATIENCE.toSeconds() + " s");
                }
                wait(deadline.remainingMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for the topics", e);
        }
    }

    synchronized boolean isNudged() {
        return served < nudges;
    }

    synchronized long lastNudge() {
        return nudges;
    }

    synchronized void served(long nudge) {
        served = nudge;
        notifyAll();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
