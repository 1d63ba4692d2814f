package io.rowcast.engine;

import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.index.SlotMap;
import io.rowcast.internal.match.FoldInputs;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.DeltaSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the open transaction does to the results that fold.
 *
 * <p>Most transactions are small. Their deltas are only noted here, each with a run of slots, and go straight into the totals
 * at the commit. Once one outgrows that, each fold adds its deltas up as {@link Changes}.
 */
final class FoldStage implements FoldInputs, DeltaSink {

    private static final int MAX_RUNS = 128;
    private static final int FIRST_CAPACITY = 256;

    /** More only if a single row matches more. */
    private static final int MAX_ENTRIES = 4096;

    private final Folds folds;
    private final UngroupedFolds ungrouped;
    private final List<SharedFold> addingUp = new ArrayList<>();
    private final SlotMap latestEntries = new SlotMap();

    private final Delta[] deltas = new Delta[MAX_RUNS];
    private final FoldProgram[] programs = new FoldProgram[MAX_RUNS];
    private final int[] runEnds = new int[MAX_RUNS];

    /** The deltas of one fold. */
    private final Delta[] gathered = new Delta[MAX_RUNS];

    // For each entry: its slot, its run, and its fold's next entry or 0.
    private int[] slots = new int[FIRST_CAPACITY];
    private int[] runOf = new int[FIRST_CAPACITY];
    private int[] following = new int[FIRST_CAPACITY];

    private int runs;
    private int entries;
    private boolean large;

    // Whose deltas are coming.
    private int[] targets = {};
    private int firstTarget;
    private int targetCount;
    private @Nullable FoldProgram program;

    FoldStage(Folds folds, SoleSubscribers sole) {
        this.folds = folds;
        this.ungrouped = new UngroupedFolds(folds, sole);
    }

    @Override
    public DeltaSink of(int[] resultSlots, int from, int to, FoldProgram theirProgram) {
        targets = resultSlots;
        firstTarget = from;
        targetCount = to - from;
        program = theirProgram;
        return this;
    }

    @Override
    public void accept(Delta delta) {
        if (!large && runs > 0 && (runs == MAX_RUNS || entries + targetCount > MAX_ENTRIES)) {
            outgrow();
        }
        if (large) {
            addUp(targets, firstTarget, firstTarget + targetCount, delta);
        } else {
            note(delta);
        }
    }

    boolean isEmpty() {
        return runs == 0 && !large;
    }

    void publish(Publisher publisher) {
        if (large) {
            addingUp.forEach(shared -> shared.commitStaged(publisher));
        } else if (runs == 1) {
            ungrouped.prefetch(programs[0], slots, 0, entries);
            for (int entry = 0; entry < entries; entry++) {
                commit(slots[entry], programs[0], deltas, 1, publisher);
            }
        } else if (runs > 1) {
            publishGathered(publisher);
        }
    }

    /** Discards the transaction, and is ready for the next. */
    void close() {
        if (large) {
            addingUp.forEach(SharedFold::discardStaged);
            addingUp.clear();
            large = false;
        }
        forgetRuns();
    }

    /** Each fold is committed at its first entry. */
    private void publishGathered(Publisher publisher) {
        latestEntries.reset(entries);
        for (int run = 0, entry = 0; run < runs; run++) {
            ungrouped.prefetch(programs[run], slots, entry, runEnds[run]);
            for (; entry < runEnds[run]; entry++) {
                runOf[entry] = run;
                following[entry] = 0;
                int earlier = latestEntries.put(slots[entry], entry);
                if (earlier != SlotMap.ABSENT) {
                    following[earlier] = entry;
                }
            }
        }
        for (int first = 0; first < entries; first++) {
            int run = runOf[first];
            int count = 0;
            for (int entry = first; run >= 0 && (count == 0 || entry != 0); entry = following[entry]) {
                gathered[count++] = deltas[runOf[entry]];
                runOf[entry] = -1;
            }
            if (count > 0) {
                commit(slots[first], programs[run], gathered, count, publisher);
            }
        }
    }

    private void commit(int slot, FoldProgram ofSlot, Delta[] own, int count, Publisher publisher) {
        if (!ofSlot.isUngrouped() || !ungrouped.commit(slot, ofSlot, own, count, publisher)) {
            SharedFold shared = folds.at(slot);
            if (shared != null) {
                shared.commit(own, count, publisher);
            }
        }
    }

    private void note(Delta delta) {
        if (entries + targetCount > slots.length) {
            slots = Arrays.copyOf(slots, 2 * (entries + targetCount));
            runOf = new int[slots.length];
            following = new int[slots.length];
        }
        if (targetCount == 1) {
            slots[entries] = targets[firstTarget];
        } else {
            System.arraycopy(targets, firstTarget, slots, entries, targetCount);
        }
        entries += targetCount;
        deltas[runs] = delta;
        programs[runs] = Objects.requireNonNull(program);
        runEnds[runs++] = entries;
    }

    private void outgrow() {
        large = true;
        for (int run = 0; run < runs; run++) {
            addUp(slots, run == 0 ? 0 : runEnds[run - 1], runEnds[run], deltas[run]);
        }
        forgetRuns();
    }

    private void addUp(int[] resultSlots, int from, int to, Delta delta) {
        for (int i = from; i < to; i++) {
            SharedFold shared = folds.at(resultSlots[i]);
            if (shared != null && shared.stage(delta)) {
                addingUp.add(shared);
            }
        }
    }

    /** The last few deltas stay in the arrays until others take their places. */
    private void forgetRuns() {
        runs = 0;
        entries = 0;
    }
}
