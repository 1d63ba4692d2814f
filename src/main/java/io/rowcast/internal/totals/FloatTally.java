package io.rowcast.internal.totals;

import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Summand;
import io.rowcast.internal.type.TypeKind;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Adds up floats without rounding. The sum is two doubles, the nearest one and what that leaves, for as long as those hold
 * it exactly. Otherwise it is a {@link FloatSums}, until it fits again.
 */
final class FloatTally extends Tally {

    /** A sum is -0 only if all of its terms are. */
    private static final int NEGATIVE_ZEROS = 1;

    /** NaN while the sums are in an object. */
    private static final int NEAREST = 2;

    private static final int REST = 3;

    /** No float has a bit this far from the point. */
    private static final int MAX_EXPONENT = 1200;

    private final boolean squared;
    private final int slot;

    FloatTally(Summand summand, int firstWord, int slot) {
        super(summand, firstWord);
        this.squared = summand.squared();
        this.slot = slot;
    }

    @Override
    int words() {
        return REST + 1;
    }

    @Override
    void add(GroupSlots slots, int group, Object cell, int sign) {
        double value = ((Number) cell).doubleValue();
        int at = start(slots, group);
        slots.words[at] += sign;
        if (Double.doubleToRawLongBits(value) == Long.MIN_VALUE) {
            slots.words[at + NEGATIVE_ZEROS] += sign;
        } else if (squared || !addInWords(slots.words, at, value * sign)) {
            FloatSums sums = sums(slots, group);
            sums.add(value, sign, squared);
            store(slots, group, sums);
        }
    }

    /** Declines whatever is not finite too, since its rounding error is NaN. */
    private static boolean addInWords(long[] words, int at, double term) {
        double nearest = Double.longBitsToDouble(words[at + NEAREST]);
        double rest = Double.longBitsToDouble(words[at + REST]);
        double upper = nearest + term;
        double lost = roundingError(nearest, term);
        double lower = rest + lost;
        double newRest = roundingError(upper, lower);
        if (roundingError(rest, lost) != 0 || !Double.isFinite(newRest)) {
            return false;
        }
        words[at + NEAREST] = Double.doubleToRawLongBits(upper + lower);
        words[at + REST] = Double.doubleToRawLongBits(newRest);
        return true;
    }

    /** Exactly what {@code a + b} lacks, by Knuth's two-sum. */
    private static double roundingError(double a, double b) {
        double sum = a + b;
        double ofB = sum - a;
        return (a - (sum - ofB)) + (b - ofB);
    }

    @Override
    void merge(GroupSlots slots, int group, GroupSlots other, int otherGroup) {
        int at = start(slots, group);
        int from = start(other, otherGroup);
        slots.words[at] += other.words[from];
        slots.words[at + NEGATIVE_ZEROS] += other.words[from + NEGATIVE_ZEROS];
        long nearest = slots.words[at + NEAREST];
        long rest = slots.words[at + REST];
        double theirRest = part(other, otherGroup, REST);
        if (!addInWords(slots.words, at, part(other, otherGroup, NEAREST))
                || (theirRest != 0 && !addInWords(slots.words, at, theirRest))) {
            slots.words[at + NEAREST] = nearest;
            slots.words[at + REST] = rest;
            FloatSums sums = sums(slots, group);
            sums.add(sums(other, otherGroup));
            store(slots, group, sums);
        }
    }

    @Override
    void addRead(GroupSlots slots, int group, ReadRow row) {
        Double repeated = row.nextValue(Double::valueOf);
        if (repeated != null) {
            addRepeated(slots, group, repeated, row.nextCount(0));
            row.skip(squared ? 2 : 1);
            return;
        }
        String kind = row.peek();
        Double special = NonFinite.parse(kind);
        boolean negativeZero = "-0".equals(kind);
        int exponent = 0;
        if (special != null || negativeZero) {
            row.skip(1);
        } else {
            exponent = (int) row.nextWhole(-MAX_EXPONENT, MAX_EXPONENT, "an exponent");
        }
        long count = row.nextCount(0);
        FloatSums sums = sums(slots, group);
        if (special != null || negativeZero || count == 0) {
            row.skip(squared ? 2 : 1);
            if (special != null) {
                sums.nonFinite.add(special, count);
            }
        } else {
            BigDecimal sum = row.nextNumber();
            if (sum.scale() != 0) {
                throw row.malformed("a whole number");
            }
            sums.add(
                    Binary.of(sum.unscaledValue(), exponent),
                    squared ? Binary.of(row.nextSquares(), 2 * exponent) : Binary.ZERO);
        }
        addCount(slots, group, count);
        slots.words[start(slots, group) + NEGATIVE_ZEROS] += negativeZero ? count : 0;
        store(slots, group, sums);
    }

    private void addRepeated(GroupSlots slots, int group, double value, long count) {
        FloatSums sums = sums(slots, group);
        if (Double.isFinite(value)) {
            Binary sum = Binary.of(value).times(Binary.of(BigInteger.valueOf(count), 0));
            sums.add(sum, squared ? sum.times(Binary.of(value)) : Binary.ZERO);
        } else {
            sums.nonFinite.add(value, count);
        }
        addCount(slots, group, count);
        slots.words[start(slots, group) + NEGATIVE_ZEROS] +=
                Double.doubleToRawLongBits(value) == Long.MIN_VALUE ? count : 0;
        store(slots, group, sums);
    }

    @Override
    boolean isZero(GroupSlots slots, int group) {
        return super.isZero(slots, group) && negativeZeros(slots, group) == 0 && part(slots, group, NEAREST) == 0;
    }

    @Override
    Object value(GroupSlots slots, int group, Aggregate aggregate) {
        Aggregate.Statistic statistic = aggregate.statistic();
        boolean real = aggregate.type().kind() == TypeKind.REAL;
        long count = count(slots, group);
        double nearest = part(slots, group, NEAREST);
        double value;
        if (statistic == Aggregate.Statistic.SUM && negativeZeros(slots, group) == count) {
            value = -0.0;
        } else if (Double.isNaN(nearest) || statistic.needsSquares() || (real && !roundsOnce(slots, group))) {
            value = sums(slots, group).value(statistic, count, real);
        } else {
            value = statistic == Aggregate.Statistic.SUM ? nearest : nearest / count;
        }
        if (real) {
            return (float) value;
        }
        return value;
    }

    /** Whether a cast to float is the sum's only rounding, and gives a finite value. */
    private boolean roundsOnce(GroupSlots slots, int group) {
        return part(slots, group, REST) == 0 && Float.isFinite((float) part(slots, group, NEAREST));
    }

    @Override
    void write(DataOutput out, GroupSlots slots, int group) throws IOException {
        super.write(out, slots, group);
        Varints.write(out, negativeZeros(slots, group));
        sums(slots, group).write(out);
    }

    @Override
    void read(DataInput in, GroupSlots slots, int group) throws IOException {
        super.read(in, slots, group);
        slots.words[start(slots, group) + NEGATIVE_ZEROS] += Varints.read(in);
        FloatSums sums = sums(slots, group);
        sums.read(in);
        store(slots, group, sums);
    }

    private long negativeZeros(GroupSlots slots, int group) {
        return slots.words[start(slots, group) + NEGATIVE_ZEROS];
    }

    private double part(GroupSlots slots, int group, int word) {
        return Double.longBitsToDouble(slots.words[start(slots, group) + word]);
    }

    /** The group's own object, or a copy of its words. After changing it, {@link #store} it. */
    FloatSums sums(GroupSlots slots, int group) {
        if (slots.object(group, slot) instanceof FloatSums kept) {
            return kept;
        }
        FloatSums sums = new FloatSums();
        sums.add(Binary.of(part(slots, group, NEAREST)).plus(Binary.of(part(slots, group, REST))), Binary.ZERO);
        return sums;
    }

    private void store(GroupSlots slots, int group, FloatSums sums) {
        Binary sum = sums.onlySum();
        double nearest = sum == null ? Double.NaN : sum.toDouble();
        double rest = 0;
        boolean fits = false;
        if (sum != null && Double.isFinite(nearest)) {
            Binary left = sum.plus(Binary.of(-nearest));
            rest = left.toDouble();
            fits = Binary.of(rest).equals(left);
        }
        int at = start(slots, group);
        slots.words[at + NEAREST] = Double.doubleToRawLongBits(fits ? nearest : Double.NaN);
        slots.words[at + REST] = Double.doubleToRawLongBits(rest);
        slots.setObject(group, slot, fits ? null : sums, squared);
    }
}
