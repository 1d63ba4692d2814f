package io.rowcast.engine;

import io.rowcast.internal.fold.Fold;
import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.totals.Totals;
import io.rowcast.internal.vm.Doubt;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Commits small transactions to aggregates without GROUP BY, of which a row may reach many. It touches no object of such a
 * fold, since each would be a cache miss: only dense arrays, by slot. The {@code fold} benchmark measures it.
 */
final class UngroupedFolds {

    private final Folds folds;
    private final SoleSubscribers sole;

    @SuppressWarnings("UnusedVariable") // Only written, so that the compiler cannot drop the reads.
    private long prefetched;

    UngroupedFolds(Folds folds, SoleSubscribers sole) {
        this.folds = folds;
        this.sole = sole;
    }

    /** Tight loops of reads let the cache misses of many folds overlap. */
    void prefetch(FoldProgram program, int[] slots, int from, int to) {
        if (to - from < 2 || !program.isUngrouped()) {
            return;
        }
        Totals totals = program.sharedTotals();
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += folds.steadyGroup(slots[i]);
        }
        sole.prefetch(slots, from, to);
        for (int i = from; i < to; i++) {
            int group = folds.steadyGroup(slots[i]);
            sum += group == Folds.NOT_STEADY ? 0 : totals.prefetch(group);
        }
        prefetched = sum;
    }

    /** Returns false, and has done nothing, if the fold itself must look at the deltas. */
    boolean commit(int slot, FoldProgram program, Delta[] deltas, int count, Publisher publisher) {
        int group = folds.steadyGroup(slot);
        if (group == Folds.NOT_STEADY) {
            return false;
        }
        Totals totals = program.sharedTotals();
        if (totals.extraBytes(group) != 0) {
            return false;
        }
        long rows = totals.rows(group);
        for (int i = 0; i < count; i++) {
            if (!deltas[i].isCertain() || deltas[i].isReset()) {
                return false;
            }
            rows += deltas[i].growth();
        }
        if (rows < 0) {
            return false;
        }
        long[] copy = program.copyOf(group);
        Object[] before = copy == null ? (Object[]) program.rowOf(Fold.NO_KEYS, totals, group) : null;
        for (int i = 0; i < count; i++) {
            @Nullable Object[] removed = deltas[i].removed();
            @Nullable Object[] added = deltas[i].added();
            if (removed != null) {
                totals.add(group, removed, -1);
            }
            if (added != null) {
                totals.add(group, added, 1);
            }
        }
        Object after = program.rowOf(Fold.NO_KEYS, totals, group);
        if (after instanceof Doubt) {
            Objects.requireNonNull(folds.at(slot))
                    .onlyGroupFailed(copy == null ? before : program.rowOf(copy), publisher);
        } else {
            Effect effect = copy == null
                    ? Effect.between(program.shape(), before, (Object[]) after)
                    : program.effectSince(copy, group, (Object[]) Objects.requireNonNull(after));
            if (effect != null) {
                publisher.accept(slot, effect);
            }
        }
        return true;
    }
}
