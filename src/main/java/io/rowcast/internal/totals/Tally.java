package io.rowcast.internal.totals;

import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Summand;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Counts the values of one input, in the first of its words. Subclasses add them up as well. Immutable. */
class Tally {

    final int input;
    final int firstWord;

    Tally(Summand summand, int firstWord) {
        this(summand.input(), firstWord);
    }

    Tally(int input, int firstWord) {
        this.input = input;
        this.firstWord = firstWord;
    }

    /** How many words it has in each group. */
    int words() {
        return 1;
    }

    /** Where a group's words for this input start. */
    final int start(GroupSlots slots, int group) {
        return group * slots.stride + firstWord;
    }

    final long count(GroupSlots slots, int group) {
        return slots.words[start(slots, group)];
    }

    final void addCount(GroupSlots slots, int group, long count) {
        slots.words[start(slots, group)] += count;
    }

    void add(GroupSlots slots, int group, Object cell, int sign) {
        addCount(slots, group, sign);
    }

    void merge(GroupSlots slots, int group, GroupSlots other, int otherGroup) {
        addCount(slots, group, count(other, otherGroup));
    }

    void addRead(GroupSlots slots, int group, ReadRow row) {
        addCount(slots, group, row.nextCount(0));
    }

    boolean isZero(GroupSlots slots, int group) {
        return count(slots, group) == 0;
    }

    /** The value of an aggregate for which the group has enough values. */
    @Nullable
    Object value(GroupSlots slots, int group, Aggregate aggregate) {
        return count(slots, group);
    }

    /** As {@link Totals#differsFrom}. */
    boolean differsFrom(long[] copy, GroupSlots slots, int group, Aggregate.Statistic statistic) {
        return statistic == Aggregate.Statistic.COUNT && copy[firstWord] != count(slots, group);
    }

    void write(DataOutput out, GroupSlots slots, int group) throws IOException {
        Varints.write(out, count(slots, group));
    }

    void read(DataInput in, GroupSlots slots, int group) throws IOException {
        addCount(slots, group, Varints.read(in));
    }
}
