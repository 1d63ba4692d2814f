package io.rowcast.internal.error;

/**
 * The database would raise an error for these values: an overflow, a zero divisor, malformed text. The message reaches
 * logs and subscribers, so it never holds a value.
 */
public final class EvaluationException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public EvaluationException(String message) {
        // No stack trace: this is an answer about a row, and can occur once for every subscription.
        super(message, null, false, false);
    }
}
