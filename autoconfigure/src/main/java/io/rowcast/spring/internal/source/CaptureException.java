package io.rowcast.spring.internal.source;

/** A reason to stop capture that reconnecting does not cure. The message names the cause and the remedy. */
public final class CaptureException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public CaptureException(String message) {
        super(message);
    }
}
