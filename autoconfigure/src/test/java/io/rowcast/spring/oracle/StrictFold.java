package io.rowcast.spring.oracle;

import io.rowcast.Change;
import io.rowcast.Change.Cause;
import io.rowcast.Change.Kind;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies the batches of a subscription with a snapshot, and throws for anything that the contract does not allow. */
final class StrictFold<T> {

    private final Function<T, List<@Nullable Object>> cells;
    private final Set<String> changeIds;
    private final Map<Row, List<@Nullable Object>> held = new HashMap<>();
    private final Set<Row> touched = new HashSet<>();
    private @Nullable ChangeBatch<T> last;
    private boolean inSnapshot;

    /** The ids are shared between folds, since no two subscriptions may use the same one either. */
    StrictFold(Function<T, List<@Nullable Object>> cells, Set<String> changeIds) {
        this.cells = cells;
        this.changeIds = changeIds;
    }

    void apply(ChangeBatch<T> batch) {
        require(batch.sequence() == sequence() + 1, "sequence " + batch.sequence() + " follows " + sequence());
        fold(batch);
    }

    /** For a durable caller, whose backlog is discarded when its rules change. Only the RESET that says so may skip numbers. */
    void applyAfterAnyDiscard(ChangeBatch<T> batch) {
        boolean announcesGap = batch.changes().stream()
                .limit(1)
                .anyMatch(first -> first.kind() == Kind.RESET && first.cause() == Change.Cause.GAP);
        if (announcesGap && batch.sequence() > sequence()) {
            fold(batch);
        } else {
            apply(batch);
        }
    }

    private void fold(ChangeBatch<T> batch) {
        require(!batch.changes().isEmpty(), "the batch is empty");
        if (last == null) {
            require(batch.changes().get(0).kind() == Kind.RESET, "the snapshot does not start with a RESET");
        } else if (!last.complete()) {
            require(batch.position().equals(last.position()), "the transaction before has no complete batch");
        }
        for (Change<T> change : batch.changes()) {
            require(change.subscription().equals(batch.subscription()), "a change is another subscription's");
            require(changeIds.add(change.id()), "the id " + change.id() + " is used twice");
            if (change.kind() == Kind.RESET) {
                reset(change);
            } else {
                apply(change);
            }
        }
        if (batch.complete()) {
            touched.clear();
            inSnapshot = false;
        }
        last = batch;
    }

    long sequence() {
        return last == null ? 0 : last.sequence();
    }

    /** Whether the rows are a result that the database had. */
    boolean isComplete() {
        return last != null && last.complete();
    }

    Collection<List<@Nullable Object>> rows() {
        return held.values();
    }

    private void reset(Change<T> change) {
        require(change.row() == null && change.previous() == null, "a RESET has a row");
        held.clear();
        touched.clear();
        inSnapshot = true;
    }

    private void apply(Change<T> change) {
        Row key = change.key();
        String what = change.kind() + " " + key;
        List<@Nullable Object> row = cellsOf(change.row());
        List<@Nullable Object> previous = cellsOf(change.previous());
        List<@Nullable Object> before = change.kind() == Kind.DELETED ? held.remove(key) : held.put(key, row);
        require(row != null, what + " has no row");
        require(change.cause() != Cause.SNAPSHOT || inSnapshot, what + " comes after its snapshot's complete batch");
        require(touched.add(key), what + " is the key's second change in one transaction");
        require(change.kind() == Kind.UPDATED || previous == null, what + " has a previous row");
        if (change.kind() == Kind.INSERTED) {
            require(before == null, what + " is for a key that is held");
        } else {
            List<@Nullable Object> claimed = change.kind() == Kind.UPDATED ? previous : row;
            require(before != null, what + " is for a key that is not held");
            if (!Objects.equals(before, claimed)) {
                throw new AssertionError(what + " says that the row was " + claimed + ", but it was " + before);
            }
            require(!Objects.equals(row, previous), what + " changes nothing");
        }
    }

    private @Nullable List<@Nullable Object> cellsOf(@Nullable T row) {
        return row == null ? null : cells.apply(row);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise);
        }
    }
}
