package io.rowcast.benchmarks.harness;

/** A mistake on the command line. */
public final class UsageException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        super(message);
    }
}
