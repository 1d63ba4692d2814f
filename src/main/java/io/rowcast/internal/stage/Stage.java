package io.rowcast.internal.stage;

import io.rowcast.internal.index.SlotMap;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.DeltaSink;
import io.rowcast.internal.result.ResultShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The output of one transaction, before its commit.
 *
 * <p>An entry is one {@code long}: a result's slot, and the number of a delta that any number of entries share. So a
 * match costs no object here, and results on which a row had the same effect share one {@link Net}.
 */
public final class Stage implements DeltaSink, AutoCloseable {

    private static final long[] NO_ENTRIES = {};
    private static final Staged[] NO_DELTAS = {};

    private final StagingLimits limits;

    private long[] entries = NO_ENTRIES;
    private int entryCount;
    private Staged[] deltas = NO_DELTAS;
    private int deltaCount;

    private int slot;
    private @Nullable ResultShape shape;

    /** Whether entries come from several row changes, so that those of one result may lie apart. */
    private boolean scattered;

    private int deltasWeighed;
    private long deltaBytes;
    private @Nullable SpilledStage spilled;

    public Stage(StagingLimits limits) {
        this.limits = limits;
    }

    /** Call before each row change that has output, with the number of results that it may concern. */
    public void beginChange(int results) {
        if (entryCount > 0) {
            makeRoom();
        }
        if (entryCount + results > entries.length) {
            entries = Arrays.copyOf(entries, Math.max(entryCount + results, 2 * entryCount));
        }
    }

    /** The sink for one result. A change gives each result all its deltas together. */
    public DeltaSink of(int resultSlot, ResultShape resultShape) {
        slot = resultSlot;
        if (shape != resultShape) {
            shape = resultShape;
        }
        return this;
    }

    @Override
    public void accept(Delta delta) {
        if (deltaCount == 0 || deltas[deltaCount - 1].delta != delta || deltas[deltaCount - 1].shape != shape) {
            if (deltaCount == deltas.length) {
                deltas = Arrays.copyOf(deltas, 2 * deltaCount + 4);
            }
            deltas[deltaCount++] = new Staged(delta, Objects.requireNonNull(shape));
        }
        if (entryCount == entries.length) {
            entries = Arrays.copyOf(entries, 2 * entryCount + 1);
        }
        entries[entryCount++] = (long) (deltaCount - 1) << 32 | slot;
    }

    public boolean isEmpty() {
        return entryCount == 0 && spilled == null;
    }

    /** Nets what was staged and hands it over. Call once. */
    public void publish(NetSink sink) {
        if (spilled != null) {
            spill().publish(sink);
            return;
        }
        long[] grouped = scattered ? groupByResult() : entries;
        for (int first = 0; first < entryCount; ) {
            int end = first + 1;
            while (end < entryCount && slotOf(grouped[end]) == slotOf(grouped[first])) {
                end++;
            }
            Net net = end - first == 1 ? stagedOf(grouped[first]).alone() : net(grouped, first, end);
            if (net.size() > 0) {
                sink.accept(slotOf(grouped[first]), net);
            }
            first = end;
        }
    }

    @Override
    public void close() {
        if (spilled != null) {
            spilled.close();
        }
    }

    private void makeRoom() {
        scattered = true;
        for (; deltasWeighed < deltaCount; deltasWeighed++) {
            deltaBytes += HeapEstimate.of(deltas[deltasWeighed].delta);
        }
        if (deltaBytes + (long) HeapEstimate.ENTRY * entryCount > limits.bytes() / 2) {
            spill();
        }
    }

    /** Moves all entries to the spilled stage, which has the other half of the memory. */
    private SpilledStage spill() {
        if (spilled == null) {
            spilled = new SpilledStage(new StagingLimits(limits.bytes() / 2, limits.directory()));
        }
        for (int i = 0; i < entryCount; i++) {
            Staged staged = stagedOf(entries[i]);
            spilled.add(slotOf(entries[i]), staged.shape, staged.delta);
        }
        Arrays.fill(deltas, 0, deltaCount, null);
        entryCount = 0;
        deltaCount = 0;
        deltasWeighed = 0;
        deltaBytes = 0;
        return spilled;
    }

    /** A counting sort that keeps each result's entries in order, and the results in the order first touched. */
    private long[] groupByResult() {
        SlotMap groups = new SlotMap();
        groups.reset(entryCount);
        int[] groupOfEntry = new int[entryCount];
        int[] starts = new int[entryCount + 1];
        int groupCount = 0;
        for (int i = 0; i < entryCount; i++) {
            int group = groups.get(slotOf(entries[i]));
            if (group == SlotMap.ABSENT) {
                group = groupCount++;
                groups.put(slotOf(entries[i]), group);
            }
            groupOfEntry[i] = group;
            starts[group + 1]++;
        }
        for (int group = 1; group < groupCount; group++) {
            starts[group] += starts[group - 1];
        }
        long[] grouped = new long[entryCount];
        for (int i = 0; i < entryCount; i++) {
            grouped[starts[groupOfEntry[i]]++] = entries[i];
        }
        return grouped;
    }

    private Net net(long[] grouped, int first, int end) {
        List<Delta> all = new ArrayList<>(end - first);
        for (int i = first; i < end; i++) {
            all.add(stagedOf(grouped[i]).delta);
        }
        return Netting.of(stagedOf(grouped[first]).shape, all);
    }

    private Staged stagedOf(long entry) {
        return deltas[(int) (entry >>> 32)];
    }

    private static int slotOf(long entry) {
        return (int) entry;
    }

    private static final class Staged {
        final Delta delta;
        final ResultShape shape;
        private @Nullable Net alone;

        Staged(Delta delta, ResultShape shape) {
            this.delta = delta;
            this.shape = shape;
        }

        /** The net effect on a result that got no other delta. */
        Net alone() {
            if (alone == null) {
                alone = Netting.of(shape, delta);
            }
            return alone;
        }
    }
}
