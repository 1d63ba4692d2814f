package io.rowcast.spring.internal.setup;

import java.util.Objects;
import java.util.stream.Stream;

/** Capture cannot go on as it was set up, and a new start cures that. The message names the cause. */
public final class Discontinuity extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final Kind kind;

    public Discontinuity(Kind kind, String cause) {
        super(cause, null, false, false);
        this.kind = kind;
    }

    public static Discontinuity altered(String cause) {
        return new Discontinuity(Kind.ALTERED, cause);
    }

    /** Whether a read has failed on one, which its source is about to find too. */
    public static boolean isBehind(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(Discontinuity.class::isInstance);
    }

    public Kind kind() {
        return kind;
    }

    public String reason() {
        return Objects.requireNonNull(getMessage());
    }

    /** What has become of the changes after the position. */
    public enum Kind {
        LOST,
        /** Lost to this process. Another instance may have read them, and then the store has them. */
        PASSED,
        /** The slot still has them, but a table or the timeline is another. */
        KEPT,
        /** The source still has them, but the catalog is out of date. */
        ALTERED,
        /** Nothing is amiss: the instance has another role, or another instance needs more tables. */
        HANDED_OVER;

        public boolean keepsChanges() {
            return this != LOST && this != PASSED;
        }
    }
}
