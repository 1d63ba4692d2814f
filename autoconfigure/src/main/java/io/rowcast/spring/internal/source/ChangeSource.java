package io.rowcast.spring.internal.source;

import io.rowcast.spring.internal.setup.Deadline;

/**
 * Feeds a sink with the transactions that follow the last released one, each whole and once, and reconnects by itself.
 * It serves one start and one stop.
 */
public interface ChangeSource {

    /** Returns once changes are flowing. After a failure it must still be closed. */
    void start(Deadline deadline) throws InterruptedException;

    /** Capturing, reconnecting or failed, between a start and a stop. Does not block. */
    CaptureState state();

    /** Begins no further call to the sink, but goes on storing what is released. Does not block. */
    void stopFeeding();

    /** Stores what has been released and disconnects, by the deadline. */
    void close(Deadline deadline);
}
