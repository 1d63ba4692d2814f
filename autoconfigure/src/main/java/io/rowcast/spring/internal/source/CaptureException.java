package io.rowcast.spring.internal.source;

import java.util.Objects;
import java.util.stream.Stream;

/** A reason to stop capture that reconnecting does not cure. The message names the cause and the remedy. */
public final class CaptureException extends RuntimeException {

    /** How every source begins to say that it has ended for good. */
    public static final String STOPPED =
            "Capture has stopped, and no later change is delivered until the application restarts.";

    private static final long serialVersionUID = 1L;

    public CaptureException(String message) {
        super(message);
    }

    /** A failure, and then its causes. */
    public static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
