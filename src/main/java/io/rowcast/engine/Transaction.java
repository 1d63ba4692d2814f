package io.rowcast.engine;

import java.util.List;
import java.util.Objects;

/** A committed transaction that is held in memory. For one that may not fit, see {@link SubscriptionEngine#begin}. */
public final class Transaction {

    private final String position;
    private final RowChange[] changes;

    private Transaction(String position, RowChange[] changes) {
        this.position = Objects.requireNonNull(position, "position");
        this.changes = changes;
    }

    /**
     * Its row changes, in the order in which they were made.
     *
     * @param position where it ends in the database's log; no two transactions have the same
     */
    public static Transaction of(String position, RowChange... changes) {
        return of(position, List.of(changes));
    }

    /** As {@link #of(String, RowChange...)}. */
    public static Transaction of(String position, List<RowChange> changes) {
        return new Transaction(position, changes.toArray(RowChange[]::new));
    }

    public String position() {
        return position;
    }

    RowChange[] changes() {
        return changes;
    }
}
