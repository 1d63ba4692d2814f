package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** A committed transaction that is held in memory. For one that may not fit, see {@link SubscriptionEngine#begin}. */
public final class Transaction {

    private final String position;
    private final RowChange[] changes;

    private final long id;

    private Transaction(String position, RowChange[] changes, long id) {
        this.id = id;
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
        return new Transaction(position, changes.toArray(RowChange[]::new), Fence.NO_ID);
    }

    /** The same transaction, with the id by which a {@link Fence} knows it. Ids are not negative. */
    public Transaction withId(long transactionId) {
        return new Transaction(position, changes, transactionId);
    }

    /** Where it ends in the database's log. */
    public String position() {
        return position;
    }

    /** Refuses parts that are not all of one commit. */
    static Transaction joined(Transaction... parts) {
        if (parts.length == 0) {
            throw new IllegalArgumentException("A transaction needs at least one part, which may be empty");
        }
        Transaction first = parts[0];
        List<RowChange> all = new ArrayList<>();
        for (Transaction part : parts) {
            if (part.id != first.id || Fence.compare(part.position, first.position) != 0) {
                throw ErrorCode.MIXED_COMMITS.exception("the parts of one transaction differ in their "
                        + (part.id != first.id ? "ids" : "positions: " + first.position + " and " + part.position));
            }
            Collections.addAll(all, part.changes);
        }
        return of(first.position, all).withId(first.id);
    }

    long id() {
        return id;
    }

    RowChange[] changes() {
        return changes;
    }
}
