package io.rowcast.internal.fold;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.DeltaSink;
import io.rowcast.internal.queue.Room;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.stage.HeapEstimate;
import io.rowcast.internal.totals.Totals;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.vm.Doubt;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one result. It takes whole transactions, and gives the rows that leave and enter the result. A large one
 * keeps no rows: the one that subscribers hold is computed from a group's totals just before they change.
 */
public final class Fold implements AutoCloseable {

    public static final Object[] NO_KEYS = {};

    private static final int MAX_GROUPS_WITH_ROWS = 4096;
    private static final int MAX_KEPT_ROW_BYTES = 1024;

    private final FoldProgram program;
    private final GroupLimits limits;
    private final Totals totals;
    private final Room room;
    private final ObjectLinkedOpenHashSet<Group> groups = new ObjectLinkedOpenHashSet<>(0);
    private final @Nullable Timeline timeline;

    /** The groups whose row cannot be computed; null if there are none. */
    private @Nullable Map<Group, Failing> failing;

    /** Null unless it is stored. */
    private @Nullable ChangedKeys changedKeys;

    private long spellingBytes;

    /** What its room holds for the heap that depends on the values. */
    private long countedExtra;

    /** Empty. */
    public Fold(FoldProgram program, GroupLimits limits) {
        Eviction eviction = program.eviction();
        this.program = program;
        this.limits = limits;
        this.totals = program.isUngrouped() ? program.sharedTotals() : program.newTotals();
        this.room = new Room(limits.heap());
        this.timeline = eviction == null ? null : new Timeline(eviction.lifetime());
        if (program.isUngrouped()) {
            settle(open(program.groupOf(NO_KEYS)), null, delta -> {});
        }
    }

    public FoldProgram program() {
        return program;
    }

    public void track(@Nullable ChangedKeys keys) {
        changedKeys = keys;
    }

    public void forEachKey(Consumer<RowKey> keys) {
        groups.forEach(group -> keys.accept(new RowKey(group.keys)));
    }

    /** What {@link Changes#addStored} reads; null if no group prints its keys so. */
    public byte @Nullable [] stored(RowKey keys) {
        Group group = groups.get(program.groupOf(keys.cells()));
        return group == null || !Cells.sameAll(group.keys, keys.cells())
                ? null
                : Bytes.of(out -> group.write(out, totals));
    }

    /** All that it has beside its groups. Stores keep these bytes. */
    public void writeSummary(DataOutput out) throws IOException {
        if (timeline != null) {
            timeline.write(out);
        }
        Map<Group, Failing> failed = failing == null ? Map.of() : failing;
        out.writeInt(failed.size());
        for (Map.Entry<Group, Failing> group : failed.entrySet()) {
            CellCodec.writeCells(out, new Object[] {group.getKey().keys, group.getValue().shown});
        }
    }

    /** Call once the stored groups have been applied. */
    public void readSummary(DataInput in) throws IOException {
        if (timeline != null) {
            timeline.read(in, group -> settle(group, null, delta -> {}));
        }
        for (int left = in.readInt(); left > 0; left--) {
            @Nullable Object[] failed = CellCodec.readCells(in);
            Group group = groups.get(program.groupOf((Object[]) Objects.requireNonNull(failed[0])));
            settle(Objects.requireNonNull(group), (Object[]) failed[1], delta -> {});
        }
    }

    /** For a transaction. */
    public Changes newChanges() {
        return new Changes(program, limits, lateUpTo(), false, 0);
    }

    /** For a read. They may be filled on another thread. */
    public Changes newContents() {
        return new Changes(program, limits, lateUpTo(), true, room.taken());
    }

    /** Windows that have ended by then take no more changes. */
    public Instant lateUpTo() {
        return timeline == null ? Instant.MIN : timeline.lateUpTo();
    }

    /** Applies changes that have been {@linkplain #reserve reserved}. Returns how many came too late for their windows. */
    public long apply(Changes changes, DeltaSink output) {
        if (changes.replacesAll) {
            for (Group group : List.copyOf(groups)) {
                if (!changes.groups.contains(group) && !isLate(group)) {
                    @Nullable Object[] before = shown(group);
                    totals.clear(group.totals);
                    changed(group, before, output);
                }
            }
        }
        long late = changes.late;
        for (Group change : changes.groups) {
            if (isLate(change)) {
                late += change.changes;
            } else {
                merge(change, changes, output);
            }
        }
        countExtra();
        return late;
    }

    /**
     * Applies a small transaction without adding it up first. Returns false, and has done nothing, if that could go wrong: a
     * group may come or go, a row may be late, or a delta is in doubt.
     */
    public boolean applyAtOnce(Delta[] deltas, int count, DeltaSink output) {
        Touches touches = program.touches;
        if (program.hasLooseKeys() || hasOutgrownItsRoom() || !findGroups(deltas, count, touches)) {
            touches.abandon();
            return false;
        }
        for (int i = 0; i < touches.count; i++) {
            Group group = touches.groups[i];
            touches.rowsBefore[i] = group.changes > 0 ? shown(group) : null;
            touches.firsts[i] = group.changes > 0;
            group.changes = 0;
            totals.add(group.totals, touches.inputs[i], touches.signs[i]);
        }
        for (int i = 0; i < touches.count; i++) {
            if (touches.firsts[i]) {
                changed(touches.groups[i], touches.rowsBefore[i], output);
            }
        }
        countExtra();
        return true;
    }

    /** Emits the windows that are due to close by this time. */
    public void closeWindows(Instant now, DeltaSink output) {
        if (timeline != null) {
            timeline.close(now, group -> settle(group, null, output));
        }
    }

    /**
     * Takes out the windows that are due to expire by this time.
     *
     * @param evenUnemitted whether a window may go without having been closed
     */
    public void expireWindows(Instant now, boolean evenUnemitted, DeltaSink output) {
        if (timeline != null) {
            timeline.expire(now, evenUnemitted, group -> {
                noteChange(group);
                output.replace(shown(group), null);
                mended(group);
                room.resize(-program.weigh(group));
                release(group);
            });
            countExtra();
        }
    }

    /** The result as subscribers hold it. */
    public void forEachRow(Consumer<@Nullable Object[]> rows) {
        for (Group group : groups) {
            @Nullable Object[] row = shown(group);
            if (row != null) {
                rows.accept(row);
            }
        }
    }

    /** Why the row of some group cannot be computed, if there is one. Subscribers keep its last row meanwhile. */
    public @Nullable Doubt failure() {
        return failing == null ? null : failing.values().iterator().next().cause;
    }

    /** Of an ungrouped fold: the number of its one group among the totals. */
    public int onlyGroup() {
        return groups.first().totals;
    }

    /** Of an ungrouped fold whose totals the caller has changed: its row has come to fail. */
    public void onlyGroupFailed(@Nullable Object @Nullable [] shown) {
        settle(groups.first(), shown, delta -> {});
    }

    /** Gives its room back. A transaction that is being applied may still run to its end. */
    @Override
    public void close() {
        room.close();
        if (program.isUngrouped()) {
            totals.release(onlyGroup());
        }
    }

    /** Takes the room that the groups will need after some complete changes, or says why those cannot be applied. */
    public @Nullable RowcastException reserve(Changes changes) {
        changes.close();
        long count = groups.size();
        long bytes = 0;
        if (changes.replacesAll) {
            for (Group group : groups) {
                count -= isLate(group) ? 0 : 1;
                bytes -= isLate(group) ? 0 : program.weigh(group);
            }
        }
        for (Group change : changes.groups) {
            if (isLate(change)) {
                continue;
            }
            Group group = changes.replacesAll ? null : groups.get(change);
            long rows = (group == null ? 0 : totals.rows(group.totals)) + changes.totals.rows(change.totals);
            if (rows < 0) {
                return ErrorCode.OUT_OF_STEP.exception("a transaction takes more rows out of a group than it has");
            }
            if ((group == null) != (rows == 0)) {
                count += group == null ? 1 : -1;
                bytes += group == null ? program.weigh(change) : -program.weigh(group);
            }
        }
        if (count > limits.groups()) {
            return limits.tooMany();
        }
        long extra = changes.extraBytes() - (changes.replacesAll ? countedExtra : 0);
        if ((!changes.replacesAll && hasOutgrownItsRoom()) || (bytes + extra != 0 && !room.resize(bytes + extra))) {
            return limits.tooLarge();
        }
        countedExtra += extra;
        return null;
    }

    /** What totals take is known only once they are added up, so one transaction can go past the limit. */
    private void countExtra() {
        long extra = spellingBytes + (program.isUngrouped() ? totals.extraBytes(onlyGroup()) : totals.extraBytes());
        if (extra != countedExtra) {
            room.correct(extra - countedExtra);
            countedExtra = extra;
        }
    }

    private boolean hasOutgrownItsRoom() {
        return countedExtra > 0 && limits.heap().isExceeded();
    }

    private void release(Group group) {
        spellingBytes -= group.spellingBytes();
        groups.remove(group);
        totals.release(group.totals);
    }

    private boolean findGroups(Delta[] deltas, int count, Touches touches) {
        touches.begin(2 * count);
        for (int i = 0; i < count; i++) {
            Delta delta = deltas[i];
            if (!delta.isCertain()
                    || delta.isReset()
                    || !touch(delta.removed(), -1, touches)
                    || !touch(delta.added(), 1, touches)) {
                return false;
            }
        }
        return true;
    }

    private boolean touch(@Nullable Object @Nullable [] input, int sign, Touches touches) {
        if (input == null) {
            return true;
        }
        Group group = groups.get(program.probe.standingFor(input, program.keyCount));
        // An expired window has no group.
        if (group == null || (timeline != null && timeline.closes() && isLate(group))) {
            return false;
        }
        touches.add(group, input, sign);
        return sign > 0 || totals.rows(group.totals) > group.changes;
    }

    private void merge(Group change, Changes changes, DeltaSink output) {
        Group group = groups.get(change);
        if (group != null && !changes.replacesAll && !program.hasLooseKeys() && changes.totals.isZero(change.totals)) {
            return;
        }
        @Nullable Object[] before = group == null ? null : shown(group);
        if (group == null) {
            group = open(change.copy());
        } else if (changes.replacesAll) {
            totals.clear(group.totals);
            spellingBytes -= group.spellingBytes();
            group.forgetSpellings();
        }
        totals.add(group.totals, changes.totals, change.totals);
        if (program.hasLooseKeys()) {
            noteChange(group);
            spellingBytes -= group.spellingBytes();
            change.spellings().forEach(group::countSpelling);
            spellingBytes += group.spellingBytes();
            group.respell();
        }
        changed(group, before, output);
    }

    private Group open(Group group) {
        group.totals = totals.open();
        groups.add(group);
        if (timeline != null) {
            timeline.add(endOf(group), group);
        }
        return group;
    }

    private void changed(Group group, @Nullable Object @Nullable [] before, DeltaSink output) {
        noteChange(group);
        if (totals.rows(group.totals) == 0 && !program.isUngrouped()) {
            mended(group);
            release(group);
            if (timeline != null) {
                timeline.remove(endOf(group), group);
            }
            output.replace(before, null);
        } else if (isEmitted(group)) {
            settle(group, before, output);
        }
    }

    private void settle(Group group, @Nullable Object @Nullable [] before, DeltaSink output) {
        Object after = program.rowOf(group.keys, totals, group.totals);
        if (after instanceof Doubt doubt) {
            failing = failing == null ? new LinkedHashMap<>() : failing;
            failing.put(group, new Failing(before, doubt));
        } else {
            mended(group);
            boolean few = !program.isUngrouped() && groups.size() <= MAX_GROUPS_WITH_ROWS;
            boolean small = after == null
                    || !program.computesCells()
                    || HeapEstimate.ofRow((Object[]) after) <= MAX_KEPT_ROW_BYTES;
            group.row = few && small ? (Object[]) after : null;
            output.replace(before, (Object[]) after);
        }
    }

    private void noteChange(Group group) {
        if (changedKeys != null) {
            changedKeys.add(new RowKey(group.keys), groups.size());
        }
    }

    private void mended(Group group) {
        if (failing != null && failing.remove(group) != null && failing.isEmpty()) {
            failing = null;
        }
    }

    private @Nullable Object @Nullable [] shown(Group group) {
        Failing failed = failing == null ? null : failing.get(group);
        if (failed != null) {
            return failed.shown;
        }
        if (group.row != null) {
            return group.row;
        }
        return isEmitted(group) ? (Object[]) program.rowOf(group.keys, totals, group.totals) : null;
    }

    private boolean isEmitted(Group group) {
        return timeline == null || !timeline.closes() || timeline.isEmitted(endOf(group));
    }

    private boolean isLate(Group group) {
        return timeline != null && !endOf(group).isAfter(timeline.lateUpTo());
    }

    private Instant endOf(Group group) {
        return Objects.requireNonNull(program.endOf(group.keys));
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Failing(@Nullable Object @Nullable [] shown, Doubt cause) {}
}
