package io.rowcast.internal.match;

import io.rowcast.internal.index.Hits;
import io.rowcast.internal.index.Search;
import io.rowcast.internal.index.SlotMap;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.stage.Stage;
import io.rowcast.internal.vm.Doubt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a change of a table's row into deltas for the results whose filter its old or its new image passes. */
public final class Matcher {

    private static final int IN_BOTH = 1;
    private static final int IN_OLD = 0;

    private final Routes routes;
    private final Hits oldHits = new Hits();
    private final Hits newHits = new Hits();
    private final SlotMap sides = new SlotMap();

    public Matcher(Routes routes) {
        this.routes = routes;
    }

    /** An insert, update or delete. Either image may be null, but not both. */
    public void match(
            Search search, @Nullable Object @Nullable [] removed, @Nullable Object @Nullable [] added, Stage stage) {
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
        routes.prefetch(oldHits);
        routes.prefetch(newHits);
        stage.beginChange();
        if (oldHits.count() == 0) {
            applyToAll(newHits, new Delta(null, added), stage);
        } else if (newHits.count() == 0) {
            applyToAll(oldHits, new Delta(removed, null), stage);
        } else {
            join(removed, added, stage);
        }
    }

    /** Every result of a truncated table is emptied, whatever its filter. */
    public void truncate(List<? extends Result> emptied, Stage stage) {
        stage.beginChange();
        for (Result result : emptied) {
            routes.apply(result.slot(), Delta.RESET, stage);
        }
    }

    private void applyToAll(Hits hits, Delta delta, Stage stage) {
        for (int i = 0; i < hits.count(); i++) {
            apply(hits.slot(i), delta, stage);
        }
    }

    /** Three passes, so that results with the same delta follow each other and share its projection and netting. */
    private void join(@Nullable Object @Nullable [] removed, @Nullable Object @Nullable [] added, Stage stage) {
        sides.reset(oldHits.count());
        for (int i = 0; i < oldHits.count(); i++) {
            sides.put(oldHits.slot(i), IN_OLD);
        }
        Delta entering = new Delta(null, added);
        for (int i = 0; i < newHits.count(); i++) {
            int slot = newHits.slot(i);
            if (sides.get(slot) == SlotMap.ABSENT) {
                apply(slot, entering, stage);
            } else {
                sides.put(slot, IN_BOTH);
            }
        }
        applyToOld(IN_BOTH, new Delta(removed, added), stage);
        applyToOld(IN_OLD, new Delta(removed, null), stage);
    }

    private void applyToOld(int side, Delta delta, Stage stage) {
        for (int i = 0; i < oldHits.count(); i++) {
            if (sides.get(oldHits.slot(i)) == side) {
                apply(oldHits.slot(i), delta, stage);
            }
        }
    }

    private void apply(int slot, Delta delta, Stage stage) {
        Doubt oldDoubt = oldHits.doubt(slot);
        Doubt newDoubt = newHits.doubt(slot);
        boolean sure = oldDoubt == null && newDoubt == null;
        routes.apply(slot, sure ? delta : new Delta(delta.removed(), delta.added(), oldDoubt, newDoubt), stage);
    }
}
