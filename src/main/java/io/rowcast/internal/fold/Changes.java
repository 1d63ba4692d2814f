package io.rowcast.internal.fold;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.DeltaSink;
import io.rowcast.internal.queue.Room;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.totals.Totals;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.vm.Doubt;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one transaction does to a fold's groups, or all that a read has found. Nothing is applied yet. */
public final class Changes implements DeltaSink, AutoCloseable {

    final ObjectLinkedOpenHashSet<Group> groups = new ObjectLinkedOpenHashSet<>(2);

    Totals totals;

    /** Whether all earlier rows are gone. */
    boolean replacesAll;

    /** Row changes that were dropped because their windows had closed or expired. */
    long late;

    private final FoldProgram program;
    private final GroupLimits limits;
    private final long maxGroups;
    private final Instant lateUpTo;
    private Room room;

    /** Bytes that are not counted, since they will take the place of as many. */
    private long credit;

    /** What the totals and spellings take beyond the groups' weights, and how much of that has room. */
    private long spellingBytes;

    private long countedExtra;

    /** Whether a row could not be folded, so that only the database knows the result. */
    private boolean incomplete;

    private @Nullable Doubt doubt;
    private long failingRows;
    private @Nullable RowcastException overflow;

    /** Windows that have ended by {@code lateUpTo} are left out. */
    Changes(FoldProgram program, GroupLimits limits, Instant lateUpTo, boolean read, long credit) {
        this.program = program;
        this.credit = credit;
        this.limits = limits;
        this.lateUpTo = lateUpTo;
        this.replacesAll = read;
        // A transaction may empty every group and make as many new ones.
        this.maxGroups = read ? limits.groups() : 2L * limits.groups();
        this.totals = program.newTotals();
        this.room = new Room(limits.heap());
    }

    @Override
    public void accept(Delta delta) {
        @Nullable Object[] removed = delta.removed();
        @Nullable Object[] added = delta.added();
        if (delta.isReset()) {
            forgetGroups();
            replacesAll = true;
            incomplete = false;
            doubt = null;
            failingRows = 0;
            overflow = null;
        } else if (removed == null || added == null || !delta.isCertain() || !Cells.sameAll(removed, added)) {
            if (removed != null) {
                take(removed, delta.isCertain() ? null : doubtOf(removed, delta.removedDoubt()), -1, added == null);
            }
            if (added != null) {
                take(added, delta.isCertain() ? null : doubtOf(added, delta.addedDoubt()), 1, true);
            }
        }
    }

    /**
     * Takes a row of the bootstrap query.
     *
     * @throws RowcastException if it is malformed, or there are too many groups
     */
    public void addRead(@Nullable String[] texts) {
        @Nullable Object[] keys = program.parseKeys(texts);
        if (isLate(keys)) {
            return;
        }
        Group group = require(keys);
        if (program.holdsRows()) {
            totals.add(group.totals, keys, 1);
        } else {
            countSpelling(group, keys, totals.addRead(group.totals, texts, program.parseHeld(texts)));
            if (!makeRoomForExtra()) {
                throw Objects.requireNonNull(overflow);
            }
        }
    }

    /**
     * Takes a group that was stored.
     *
     * @throws RowcastException if there are too many groups
     */
    public void addStored(RowKey keys, DataInput in) throws IOException {
        for (int i = 0; i < program.keyCount; i++) {
            if (Cells.hasFormerLabel(
                    keys.cells()[i], program.grouping.keys().get(i).type())) {
                throw ErrorCode.STATE_MISMATCH.exception("a stored group has an enum label that has been renamed");
            }
        }
        require(keys.cells()).read(in, totals);
    }

    public boolean isEmpty() {
        return groups.isEmpty() && !replacesAll && !incomplete && late == 0;
    }

    public boolean isTruncation() {
        return replacesAll;
    }

    /** Whether it can be applied. If not, the fold must be read again. */
    public boolean isComplete() {
        return !incomplete;
    }

    /** Why it is not complete; null if the transaction itself took out the rows that failed. */
    public @Nullable Doubt doubt() {
        return doubt instanceof Doubt.Missing || failingRows > 0 ? doubt : null;
    }

    /** Why it is not complete, if there was no room. */
    public @Nullable RowcastException overflow() {
        return overflow;
    }

    /** Stops counting its groups against the limits, since they are applied, queued or dropped. */
    @Override
    public void close() {
        room.close();
    }

    /** The heap that depends on the values, beyond {@link FoldProgram#weigh}. */
    long extraBytes() {
        return totals.extraBytes() + spellingBytes;
    }

    long weigh() {
        long bytes = 1024 + extraBytes();
        for (Group group : groups) {
            bytes += program.weigh(group);
        }
        return bytes;
    }

    /** Nothing outlives the process, so the format has no version. */
    void write(DataOutput out) throws IOException {
        out.writeBoolean(replacesAll);
        out.writeBoolean(incomplete);
        out.writeLong(late);
        CellCodec.writeCells(out, new Object[] {doubt()});
        out.writeInt(groups.size());
        for (Group group : groups) {
            CellCodec.writeCells(out, group.keys);
            group.write(out, totals);
            out.writeInt(group.changes);
        }
    }

    /** Fills empty changes with what {@link #write} wrote. An overflow is left for the next read to report. */
    void read(DataInput in) throws IOException {
        close();
        replacesAll = in.readBoolean();
        incomplete = in.readBoolean();
        late = in.readLong();
        doubt = (Doubt) CellCodec.readCells(in)[0];
        failingRows = doubt == null ? 0 : 1;
        for (int left = in.readInt(); left > 0; left--) {
            Group group = require(CellCodec.readCells(in));
            group.read(in, totals);
            group.changes = in.readInt();
        }
    }

    private void take(@Nullable Object[] row, @Nullable Doubt rowDoubt, int sign, boolean counted) {
        if (isLate(row)) {
            late += counted ? 1 : 0;
        } else if (rowDoubt != null) {
            giveUp();
            failingRows += rowDoubt instanceof Doubt.Failure ? sign : 0;
            doubt = doubt instanceof Doubt.Missing ? doubt : rowDoubt;
        } else if (!incomplete) {
            Group group = find(row);
            if (group != null) {
                totals.add(group.totals, row, sign);
                group.changes += counted && group.changes < Integer.MAX_VALUE ? 1 : 0;
                countSpelling(group, row, sign);
                makeRoomForExtra();
            }
        }
    }

    private Group require(@Nullable Object[] keys) {
        Group group = find(keys);
        if (group == null) {
            throw Objects.requireNonNull(overflow);
        }
        return group;
    }

    /** Null if there is no room for another. */
    private @Nullable Group find(@Nullable Object[] row) {
        int before = groups.size();
        Group group = groups.addOrGet(program.groupOf(row));
        if (groups.size() == before) {
            return group;
        }
        if (groups.size() > maxGroups || !makeRoom(program.weigh(group))) {
            overflow = groups.size() > maxGroups ? limits.tooMany() : limits.tooLarge();
            giveUp();
            return null;
        }
        group.totals = totals.open();
        return group;
    }

    private boolean makeRoomForExtra() {
        long growth = extraBytes() - countedExtra;
        if (growth > 0) {
            countedExtra += growth;
            if (!makeRoom(growth)) {
                overflow = limits.tooLarge();
                giveUp();
                return false;
            }
        }
        return true;
    }

    private boolean makeRoom(long bytes) {
        long covered = Math.min(credit, bytes);
        credit -= covered;
        return covered == bytes || room.resize(bytes - covered);
    }

    private void countSpelling(Group group, @Nullable Object[] row, long rows) {
        if (program.hasLooseKeys()) {
            spellingBytes -= group.spellingBytes();
            group.countSpelling(new RowKey(Arrays.copyOf(row, program.keyCount)), rows);
            spellingBytes += group.spellingBytes();
        }
    }

    private boolean isLate(@Nullable Object[] row) {
        Instant end = program.endOf(row);
        return end != null && !end.isAfter(lateUpTo);
    }

    private void giveUp() {
        if (!incomplete) {
            incomplete = true;
            forgetGroups();
        }
    }

    private void forgetGroups() {
        if (!groups.isEmpty()) {
            groups.clear();
            groups.trim();
            spellingBytes = 0;
            countedExtra = 0;
            totals = program.newTotals();
            room.close();
            room = new Room(limits.heap());
        }
    }

    private static @Nullable Doubt doubtOf(@Nullable Object[] row, @Nullable Doubt ofFilter) {
        Doubt doubt = ofFilter;
        for (int i = 0; doubt == null && i < row.length; i++) {
            doubt = ResultShape.doubtAt(row, i);
        }
        return doubt;
    }
}
