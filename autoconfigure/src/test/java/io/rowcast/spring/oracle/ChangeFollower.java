package io.rowcast.spring.oracle;

import io.rowcast.Change;
import io.rowcast.Change.Kind;
import io.rowcast.ChangeBatch;
import io.rowcast.spring.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A subscription without a snapshot: what the database returned at its start, plus its changes, must be the result. */
final class ChangeFollower<T> {

    private final OracleQuery<T> query;
    private final Database database;
    private final List<ChangeBatch<T>> batches = new CopyOnWriteArrayList<>();
    private final Subscription subscription;
    private final List<List<@Nullable Object>> first;

    /** Nobody may commit meanwhile, though earlier commits may still be on their way. */
    ChangeFollower(OracleQuery<T> query, Database database) {
        this.query = query;
        this.database = database;
        this.subscription = database.rowcast().subscribe(query.live(), batches::add);
        this.first = query.answer().apply(database);
    }

    /** What is wrong, if anything. Nobody may be writing, and {@code sync} must have returned. */
    Optional<String> check() {
        return problem()
                .map(text -> Follower.shorten(
                        "without a snapshot [" + subscription.sql() + "] " + subscription.binds() + ": " + text));
    }

    boolean isFailing() {
        return subscription.failure() != null;
    }

    void close() {
        subscription.close();
    }

    private Optional<String> problem() {
        List<List<@Nullable Object>> rows = new ArrayList<>(first);
        for (ChangeBatch<T> batch : batches) {
            for (Change<T> change : batch.changes()) {
                if (!apply(change, rows)) {
                    return Optional.of("in batch " + batch.sequence() + ", " + change.kind() + " " + change.key()
                            + " is for a row that is not held");
                }
            }
        }
        return Optional.ofNullable(Answers.difference(query.answer().apply(database), rows));
    }

    private boolean apply(Change<T> change, List<List<@Nullable Object>> rows) {
        if (change.kind() == Kind.RESET) {
            rows.clear();
            return true;
        }
        List<@Nullable Object> row = query.cells().apply(change.row());
        if (change.kind() == Kind.DELETED) {
            return Answers.remove(rows, row);
        }
        boolean fits = change.kind() == Kind.INSERTED
                || Answers.remove(rows, query.cells().apply(change.previous()));
        rows.add(row);
        return fits;
    }
}
