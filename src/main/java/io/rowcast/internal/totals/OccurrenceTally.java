package io.rowcast.internal.totals;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.type.CellOrder;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts how often each value of one input occurs, for MIN and MAX, or for COUNT with DISTINCT. */
final class OccurrenceTally extends Tally {

    /** A tree's entry and its count. */
    private static final int ENTRY_BYTES = 64;

    private final int slot;
    private final int place;
    private final SqlType type;
    private final Comparator<Object> order;

    /** @param place of its input among the values that a row of totals has after its keys */
    OccurrenceTally(Aggregate aggregate, SqlType type, int place, int firstWord, int slot) {
        super(aggregate.input(), firstWord);
        Ordering ordering = Objects.requireNonNull(aggregate.ordering());
        this.slot = slot;
        this.place = place;
        this.type = type;
        // An extreme is shown as a row prints it, so 1.0 is not 1.00 there.
        this.order = aggregate.isExtreme() ? ordering.thenComparing(CellOrder::compare) : ordering;
    }

    @Override
    void add(GroupSlots slots, int group, Object cell, int sign) {
        occur(slots, group, cell, sign);
    }

    @Override
    void merge(GroupSlots slots, int group, GroupSlots other, int otherGroup) {
        countsOf(other, otherGroup).forEach((value, times) -> occur(slots, group, value, times));
    }

    @Override
    void addRead(GroupSlots slots, int group, ReadRow row) {
        Object value = row.held(place);
        if (value != null) {
            occur(slots, group, value, row.rows());
        }
    }

    @Override
    boolean isZero(GroupSlots slots, int group) {
        return countsOf(slots, group).isEmpty();
    }

    @Override
    @Nullable
    Object value(GroupSlots slots, int group, Aggregate aggregate) {
        NavigableMap<Object, Long> counts = countsOf(slots, group);
        if (!aggregate.isExtreme()) {
            return (long) counts.size();
        }
        return aggregate.statistic() == Aggregate.Statistic.MIN ? counts.firstKey() : counts.lastKey();
    }

    @Override
    void write(DataOutput out, GroupSlots slots, int group) throws IOException {
        Map<Object, Long> counts = countsOf(slots, group);
        Varints.write(out, counts.size());
        for (Map.Entry<Object, Long> count : counts.entrySet()) {
            CellCodec.writeCell(out, count.getKey());
            Varints.write(out, count.getValue());
        }
    }

    @Override
    void read(DataInput in, GroupSlots slots, int group) throws IOException {
        for (long left = Varints.read(in); left > 0; left--) {
            Object value = Objects.requireNonNull(CellCodec.readCell(in));
            if (Cells.hasFormerLabel(value, type)) {
                throw ErrorCode.STATE_MISMATCH.exception("a stored value is an enum label that has been renamed");
            }
            occur(slots, group, value, Varints.read(in));
        }
    }

    private void occur(GroupSlots slots, int group, Object value, long times) {
        Occurrences all = slots.object(group, slot) instanceof Occurrences known ? known : new Occurrences(order);
        int before = all.counts.size();
        all.counts.merge(value, times, (had, more) -> had + more == 0 ? null : had + more);
        all.bytes += (all.counts.size() - before) * (ENTRY_BYTES + Cells.weigh(value));
        addCount(slots, group, times);
        slots.setObject(group, slot, all.counts.isEmpty() ? null : all, false);
    }

    private NavigableMap<Object, Long> countsOf(GroupSlots slots, int group) {
        return slots.object(group, slot) instanceof Occurrences all ? all.counts : Collections.emptyNavigableMap();
    }

    private static final class Occurrences extends Sums {
        /** None is zero. Those of a transaction alone may be negative. */
        final NavigableMap<Object, Long> counts;

        long bytes = 2L * ENTRY_BYTES;

        Occurrences(Comparator<Object> order) {
            this.counts = new TreeMap<>(order);
        }

        @Override
        long bytes() {
            return bytes;
        }
    }
}
