package io.rowcast.internal.stage;

import io.rowcast.internal.index.SlotMap;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.DeltaSink;
import io.rowcast.internal.result.ResultShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The output of one transaction at a time, before its commit.
 *
 * <p>An entry is just a result's slot. Consecutive entries with the same delta form a run, so a match costs no object
 * here, and results on which a row had the same effect share one {@link Net}.
 */
public final class Stage implements AutoCloseable {

    /** Arrays that a large transaction grew past this are let go when it ends. */
    private static final int KEPT_ENTRIES = 1 << 14;

    private static final int FIRST_CAPACITY = 64;

    private final StagingLimits limits;
    private final SlotMap latestEntries = new SlotMap();

    private int[] slots = new int[FIRST_CAPACITY];
    private int entryCount;
    private @Nullable Run firstRun;
    private @Nullable Run lastRun;

    /** Whether a result may have several entries. */
    private boolean repeats;

    private @Nullable Run lastWeighed;
    private long runBytes;
    private @Nullable SpilledStage spilled;

    public Stage(StagingLimits limits) {
        this.limits = limits;
    }

    /** Call before each row change that may have output. */
    public void beginChange() {
        if (entryCount > 0) {
            repeats = true;
            spillIfLarge();
        }
    }

    /** The sink for the results in part of an array, which no other call names for this row change. */
    public DeltaSink of(int[] resultSlots, int from, int to, ResultShape shape) {
        return new DeltaSink() {
            private boolean used;

            @Override
            public void accept(Delta delta) {
                if (used) {
                    // One row can be in thousands of windows.
                    repeats = true;
                    spillIfLarge();
                }
                used = true;
                append(resultSlots, from, to - from, new Run(delta, shape, entryCount, entryCount + to - from));
            }
        };
    }

    public boolean isEmpty() {
        return entryCount == 0 && spilled == null;
    }

    /** Nets what was staged and hands it over. Call once for a transaction. */
    public void publish(NetSink sink) {
        if (spilled != null) {
            spill().publish(sink);
        } else if (repeats) {
            publishGrouped(sink);
        } else {
            for (Run run = firstRun; run != null; run = run.next) {
                sink.accept(slots, run.start, run.end, Netting.of(run.shape, run.delta));
            }
        }
    }

    /** Discards the transaction, and is ready for the next. */
    @Override
    public void close() {
        if (isEmpty()) {
            return;
        }
        forgetEntries();
        repeats = false;
        if (slots.length > KEPT_ENTRIES) {
            slots = new int[FIRST_CAPACITY];
        }
        SpilledStage files = spilled;
        if (files != null) {
            spilled = null;
            files.close();
        }
    }

    private void append(int[] resultSlots, int from, int count, Run run) {
        if (run.end > slots.length) {
            slots = Arrays.copyOf(slots, 2 * run.end);
        }
        if (count == 1) {
            slots[run.start] = resultSlots[from];
        } else {
            System.arraycopy(resultSlots, from, slots, run.start, count);
        }
        entryCount = run.end;
        if (lastRun == null) {
            firstRun = run;
        } else {
            lastRun.next = run;
        }
        lastRun = run;
    }

    /** Each result is published at its first entry. Most have no other, and go out with the rest of their run. */
    private void publishGrouped(NetSink sink) {
        // For each entry: 0 if it is its result's last, else the result's next entry.
        int[] following = new int[entryCount];
        BitSet repeated = new BitSet(entryCount);
        latestEntries.reset(entryCount);
        for (int entry = 0; entry < entryCount; entry++) {
            int earlier = latestEntries.put(slots[entry], entry);
            if (earlier != SlotMap.ABSENT) {
                following[earlier] = entry;
                repeated.set(earlier);
                repeated.set(entry);
            }
        }
        Delta[] deltas = new Delta[repeated.isEmpty() ? 0 : entryCount];
        for (Run run = firstRun; run != null && deltas.length > 0; run = run.next) {
            Arrays.fill(deltas, run.start, run.end, run.delta);
        }
        for (Run run = firstRun; run != null; run = run.next) {
            Net alone = Netting.of(run.shape, run.delta);
            int from = run.start;
            for (int entry = from; entry < run.end; entry++) {
                if (repeated.get(entry)) {
                    sink.accept(slots, from, entry, alone);
                    from = entry + 1;
                    if (deltas[entry] != null) {
                        sink.accept(slots, entry, from, Netting.of(run.shape, takeChain(entry, following, deltas)));
                    }
                }
            }
            sink.accept(slots, from, run.end, alone);
        }
    }

    /** A result's deltas, from its first entry on. They are cleared, so that its later entries are passed over. */
    private static List<Delta> takeChain(int first, int[] following, @Nullable Delta[] deltas) {
        List<Delta> chain = new ArrayList<>(2);
        int entry = first;
        do {
            chain.add(deltas[entry]);
            deltas[entry] = null;
            entry = following[entry];
        } while (entry != 0);
        return chain;
    }

    private void spillIfLarge() {
        for (Run run = lastWeighed == null ? firstRun : lastWeighed.next; run != null; run = run.next) {
            runBytes += HeapEstimate.of(run.delta);
        }
        lastWeighed = lastRun;
        if (runBytes + (long) HeapEstimate.ENTRY * entryCount > limits.bytes() / 2) {
            spill();
        }
    }

    /** Moves all entries to the spilled stage, which has the other half of the memory. */
    private SpilledStage spill() {
        if (spilled == null) {
            spilled = new SpilledStage(new StagingLimits(limits.bytes() / 2, limits.directory()));
        }
        for (Run run = firstRun; run != null; run = run.next) {
            for (int entry = run.start; entry < run.end; entry++) {
                spilled.add(slots[entry], run.shape, run.delta);
            }
        }
        forgetEntries();
        return spilled;
    }

    private void forgetEntries() {
        entryCount = 0;
        firstRun = null;
        lastRun = null;
        lastWeighed = null;
        runBytes = 0;
    }

    private static final class Run {
        final Delta delta;
        final ResultShape shape;
        final int start;
        final int end;

        @Nullable
        Run next;

        Run(Delta delta, ResultShape shape, int start, int end) {
            this.delta = delta;
            this.shape = shape;
            this.start = start;
            this.end = end;
        }
    }
}
