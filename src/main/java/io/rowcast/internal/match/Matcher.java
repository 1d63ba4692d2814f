package io.rowcast.internal.match;

import io.rowcast.internal.index.Hits;
import io.rowcast.internal.index.Search;
import io.rowcast.internal.index.SlotMap;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.stage.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a change of a table's row into deltas for the results whose filter its old or its new image passes. */
public final class Matcher {

    private final Routes routes;
    private final @Nullable FoldInputs folds;
    private final Hits oldHits = new Hits();
    private final Hits newHits = new Hits();
    private final SlotMap seen = new SlotMap();

    /** Without fold inputs, the results that fold are passed over. */
    public Matcher(Routes routes, @Nullable FoldInputs folds) {
        this.folds = folds;
        this.routes = routes;
    }

    /** An insert, update or delete. */
    public void match(Search search, Delta change, Stage stage) {
        @Nullable Object[] removed = change.removed();
        @Nullable Object[] added = change.added();
        oldHits.clear();
        newHits.clear();
        if (removed != null) {
            search.find(removed, oldHits);
        }
        if (added != null) {
            search.find(added, newHits);
        }
        if (oldHits.count() + newHits.count() == 0) {
            return;
        }
        stage.beginChange();
        if (removed == null || added == null) {
            Hits hits = removed == null ? newHits : oldHits;
            apply(hits, 0, hits.count(), change, stage);
            return;
        }
        int staying = oldHits.takeShared(newHits, seen);
        apply(newHits, 0, newHits.count(), change.withoutRemoved(), stage);
        apply(oldHits, 0, staying, change, stage);
        apply(oldHits, staying, oldHits.count(), change.withoutAdded(), stage);
    }

    /** Every result of a truncated table is emptied, whatever its filter. */
    public void truncate(List<? extends Result> emptied, Stage stage) {
        stage.beginChange();
        routes.apply(emptied.stream().mapToInt(Result::slot).toArray(), 0, emptied.size(), Delta.RESET, stage, folds);
    }

    private void apply(Hits hits, int from, int to, Delta delta, Stage stage) {
        if (!oldHits.hasDoubts() && !newHits.hasDoubts()) {
            routes.apply(hits.slots(), from, to, delta, stage, folds);
            return;
        }
        for (int i = from; i < to; i++) {
            int slot = hits.slots()[i];
            routes.apply(hits.slots(), i, i + 1, delta.inDoubt(oldHits.doubt(slot), newHits.doubt(slot)), stage, folds);
        }
    }
}
