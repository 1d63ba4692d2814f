package io.rowcast;

import org.jspecify.annotations.Nullable;

/**
 * One row entering, changing in or leaving a query's result.
 *
 * @param <T> the type of a result row
 */
public interface Change<T> {

    /** Unique among all changes, and the same when this change is delivered again. */
    String id();

    /** The id of the subscription whose result changed. */
    String subscription();

    /** What happened to the result. */
    Kind kind();

    /** Why it happened. */
    Cause cause();

    /**
     * Identifies the row within the result: its primary key, or one opaque column named {@code rowcast_key} where the
     * query hides the key or the table has none. It has no columns for a {@link Kind#RESET}.
     */
    Row key();

    /** The row now or, for {@link Kind#DELETED}, as it last stood in the result. Null for a {@link Kind#RESET}. */
    @Nullable
    T row();

    /** The row before an {@link Kind#UPDATED}; otherwise null. */
    @Nullable
    T previous();

    /** What happened to the result. */
    enum Kind {
        /** The row entered the result. */
        INSERTED,
        /** A selected value changed. */
        UPDATED,
        /** The row left the result. */
        DELETED,
        /** Forget all rows. */
        RESET
    }

    /** Why it happened. */
    enum Cause {
        /** A transaction wrote rows. */
        WRITE,
        /** The current rows are being delivered. */
        SNAPSHOT,
        /** The table was truncated. */
        TRUNCATE,
        /** Changes were lost before Rowcast could read them. */
        GAP,
        /** A window passed its retention. */
        EXPIRED
    }
}
