package io.rowcast.spring.internal.store.database;

import org.jspecify.annotations.Nullable;

/** The store did not do what was asked. The message names the cause and the remedy, and holds no row value or password. */
public final class StoreException extends RuntimeException {

    private static final long serialVersionUID = 1;

    private final Kind kind;

    /** What the caller can do about it. */
    public enum Kind {
        /** It may work later. */
        UNAVAILABLE,
        /** It has another owner, or has been put back to an earlier state. Only loading it again helps. */
        CONFLICT,
        /** It is damaged, a later release's, or lacks its tables. It has been left as it is. */
        UNUSABLE
    }

    public StoreException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
