package io.rowcast.spring.internal.source;

/** Whether changes are being captured, and if not, why. */
public enum CaptureState {
    /** The application declares no subscription and lists no table. */
    NOTHING_TO_WATCH,
    /** Before the start has finished, or after a stop. */
    STOPPED,
    CAPTURING,
    /** It stops and starts again in order, for a new role or schema. Calls wait for that, and nothing is lost. */
    RESTARTING,
    /** The connection was lost, or capture is starting again after a gap. It resumes by itself. */
    RECONNECTING,
    /** Capture has met something that only a restart cures. */
    FAILED
}
