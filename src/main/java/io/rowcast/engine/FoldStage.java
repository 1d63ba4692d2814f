package io.rowcast.engine;

import io.rowcast.internal.fold.Fold;
import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.match.FoldInputs;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.DeltaSink;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.totals.Totals;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the open transaction does to the results that fold.
 *
 * <p>Most transactions change one row. Its deltas are only noted here, and go straight into the totals at the commit. From the
 * second row on, each fold adds its deltas up as {@link Changes}.
 */
final class FoldStage implements FoldInputs {

    private final Folds folds;
    private final SoleSubscribers sole;
    private final List<Run> runs = new ArrayList<>();
    private final ArrayList<SharedFold> touched = new ArrayList<>();

    private int[] slots = new int[64];
    private int[] groups = new int[64];
    private int entries;
    private boolean addingUp;

    @SuppressWarnings("UnusedVariable") // Only written, so that the compiler cannot drop the reads.
    private long prefetched;

    FoldStage(Folds folds, SoleSubscribers sole) {
        this.folds = folds;
        this.sole = sole;
    }

    @Override
    public void beginChange() {
        if (entries > 0) {
            addUp();
        }
    }

    @Override
    public DeltaSink of(int[] resultSlots, int from, int to, FoldProgram program) {
        return new DeltaSink() {
            private boolean used;

            @Override
            public void accept(Delta delta) {
                if (used && !addingUp) {
                    addUp();
                }
                used = true;
                if (addingUp) {
                    stage(resultSlots, from, to, delta);
                } else {
                    note(resultSlots, from, to - from, delta, program);
                }
            }
        };
    }

    boolean isEmpty() {
        return entries == 0 && !addingUp;
    }

    void publish(Publisher publisher) {
        for (int i = 0; i < runs.size(); i++) {
            Run run = runs.get(i);
            Totals totals = run.program.isUngrouped() && run.delta.isCertain() && !run.delta.isReset()
                    ? folds.sharedTotals(run.program)
                    : null;
            if (totals == null) {
                stage(slots, run.start, run.end, run.delta);
            } else {
                publishUngrouped(run, totals, publisher);
            }
        }
        for (int i = 0; i < touched.size(); i++) {
            touched.get(i).commitStaged(publisher);
        }
    }

    /** Discards the transaction, and is ready for the next. */
    void close() {
        if (!isEmpty()) {
            for (int i = 0; i < touched.size(); i++) {
                touched.get(i).discardStaged();
            }
            touched.clear();
            runs.clear();
            entries = 0;
            addingUp = false;
        }
    }

    /** Touches no object of a steady fold: each would be a cache miss. The {@code fold} benchmark measures it. */
    private void publishUngrouped(Run run, Totals totals, Publisher publisher) {
        prefetch(run, totals);
        FoldProgram program = run.program;
        @Nullable Object[] removed = run.delta.removed();
        @Nullable Object[] added = run.delta.added();
        int growth = (added == null ? 0 : 1) - (removed == null ? 0 : 1);
        for (int entry = run.start; entry < run.end; entry++) {
            int group = folds.steadyGroup(slots[entry]);
            if (group == Folds.NOT_STEADY || totals.rows(group) + growth < 0) {
                stage(slots, entry, entry + 1, run.delta);
                continue;
            }
            Object[] before = (Object[]) program.rowOf(Fold.NO_KEYS, totals, group);
            if (removed != null) {
                totals.add(group, removed, -1);
            }
            if (added != null) {
                totals.add(group, added, 1);
            }
            Object after = program.rowOf(Fold.NO_KEYS, totals, group);
            if (after instanceof Doubt) {
                Objects.requireNonNull(folds.at(slots[entry])).onlyGroupFailed(before, publisher);
                continue;
            }
            Effect effect = Effect.between(program.shape(), before, (Object[]) after);
            if (effect != null) {
                publisher.accept(slots, entry, entry + 1, effect);
            }
        }
    }

    /** Tight loops of reads let the cache misses of many folds overlap. */
    private void prefetch(Run run, Totals totals) {
        for (int entry = run.start; entry < run.end; entry++) {
            groups[entry] = folds.steadyGroup(slots[entry]);
        }
        sole.prefetch(slots, run.start, run.end);
        long sum = 0;
        for (int entry = run.start; entry < run.end; entry++) {
            sum += groups[entry] == Folds.NOT_STEADY ? 0 : totals.rows(groups[entry]);
        }
        prefetched = sum;
    }

    private void note(int[] resultSlots, int from, int count, Delta delta, FoldProgram program) {
        if (entries + count > slots.length) {
            slots = Arrays.copyOf(slots, 2 * (entries + count));
            groups = new int[slots.length];
        }
        System.arraycopy(resultSlots, from, slots, entries, count);
        runs.add(new Run(delta, program, entries, entries + count));
        entries += count;
    }

    private void addUp() {
        addingUp = true;
        runs.forEach(run -> stage(slots, run.start, run.end, run.delta));
        runs.clear();
        entries = 0;
    }

    private void stage(int[] resultSlots, int from, int to, Delta delta) {
        for (int i = from; i < to; i++) {
            SharedFold shared = folds.at(resultSlots[i]);
            if (shared != null && shared.stage(delta)) {
                touched.add(shared);
            }
        }
    }

    private record Run(Delta delta, FoldProgram program, int start, int end) {}
}
