package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.internal.result.ResultRow;
import io.rowcast.internal.result.RowLayout;
import java.util.List;

/** A batch that has been read back from its bytes. Immutable. */
public final class StoredBatch implements ChangeBatch<Row> {

    final RowLayout layout;

    private final String subscription;
    private final long sequence;
    private final String position;
    private final List<Change<Row>> changes;
    private final boolean complete;

    StoredBatch(
            RowLayout layout,
            String subscription,
            long sequence,
            String position,
            List<Change<Row>> changes,
            boolean complete) {
        this.layout = layout;
        this.subscription = subscription;
        this.sequence = sequence;
        this.position = position;
        this.changes = List.copyOf(changes);
        this.complete = complete;
    }

    /** Those of its rows, which the query may no longer have. */
    public List<Column> columns() {
        return Planner.columns(layout);
    }

    /** Those of its keys, whose names need not be those in the select list. None if it has only a RESET. */
    public List<Column> keyColumns() {
        return changes.stream()
                .filter(change -> change.kind() != Change.Kind.RESET)
                .findFirst()
                .map(change -> Planner.columns(((ResultRow) change.key()).layout()))
                .orElse(List.of());
    }

    /** The same batch with only one of its changes. */
    public StoredBatch only(int index) {
        return new StoredBatch(layout, subscription, sequence, position, List.of(changes.get(index)), complete);
    }

    @Override
    public String subscription() {
        return subscription;
    }

    @Override
    public long sequence() {
        return sequence;
    }

    @Override
    public String position() {
        return position;
    }

    @Override
    public List<Change<Row>> changes() {
        return changes;
    }

    @Override
    public boolean complete() {
        return complete;
    }

    /** Holds no row value, so that it is safe to log. */
    @Override
    public String toString() {
        return "batch " + sequence + " of " + subscription + " at " + position + ", " + changes.size() + " changes";
    }
}
