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
 * Adds up integers or decimals. While all are finite and of one scale, their digits add up in two words. Otherwise the sums
 * are a {@link DecimalSums}, until they fit again.
 */
final class DecimalTally extends Tally {

    private static final int SCALE = 1;
    private static final int LOW = 2;
    private static final int HIGH = 3;

    /** In place of the scale. */
    private static final long IN_OBJECT = -1;

    private static final int WORD_DIGITS = 18;

    /** Two sums of this size cannot overflow two words. Nor can one, by any number of rows that there is time to add. */
    private static final int SAFE_BITS = 125;

    private final Summand.Form form;
    private final boolean squared;
    private final int slot;

    DecimalTally(Summand summand, int firstWord, int slot) {
        super(summand, firstWord);
        this.form = summand.form();
        this.squared = summand.squared();
        this.slot = slot;
    }

    @Override
    int words() {
        return HIGH + 1;
    }

    @Override
    void add(GroupSlots slots, int group, Object cell, int sign) {
        if (squared || !addInWords(slots.words, start(slots, group), cell, sign)) {
            addInObject(slots, group, cell, sign);
        }
    }

    private boolean addInWords(long[] words, int at, Object cell, int sign) {
        int scale = 0;
        long digits;
        if (form == Summand.Form.WHOLE) {
            digits = ((Number) cell).longValue();
        } else if (cell instanceof BigDecimal number && number.precision() <= WORD_DIGITS) {
            scale = number.scale();
            // Unlike unscaledValue, this makes no object once it is compiled.
            digits = number.scaleByPowerOfTen(scale).longValue();
        } else {
            return false;
        }
        long term = digits * sign;
        return digits != Long.MIN_VALUE && addInWords(words, at, sign, scale, term, term >> 63);
    }

    private static boolean addInWords(long[] words, int at, long count, long scale, long low, long high) {
        if (words[at + SCALE] != scale) {
            if (!isZero(words, at)) {
                return false;
            }
            words[at + SCALE] = scale;
        }
        long before = words[at + LOW];
        long after = before + low;
        long carry = ((before & low) | ((before | low) & ~after)) >>> 63;
        words[at] += count;
        words[at + LOW] = after;
        words[at + HIGH] += high + carry;
        return true;
    }

    private void addInObject(GroupSlots slots, int group, Object cell, int sign) {
        DecimalSums sums = sums(slots, group);
        if (cell instanceof Double special) {
            sums.nonFinite.add(special, sign);
        } else {
            BigDecimal number =
                    cell instanceof BigDecimal given ? given : BigDecimal.valueOf(((Number) cell).longValue());
            BigInteger digits = number.unscaledValue();
            BigInteger term = sign < 0 ? digits.negate() : digits;
            sums.add(number.scale(), sign, term, squared ? term.multiply(digits) : BigInteger.ZERO);
        }
        store(slots, group, sums, sign);
    }

    @Override
    void merge(GroupSlots slots, int group, GroupSlots other, int otherGroup) {
        long[] words = slots.words;
        long[] theirs = other.words;
        int at = start(slots, group);
        int from = start(other, otherGroup);
        boolean done = isZero(theirs, from)
                || (theirs[from + SCALE] != IN_OBJECT
                        && isSafe(theirs[from + HIGH])
                        && isSafe(words[at + HIGH])
                        && addInWords(
                                words,
                                at,
                                theirs[from],
                                theirs[from + SCALE],
                                theirs[from + LOW],
                                theirs[from + HIGH]));
        if (!done) {
            DecimalSums sums = sums(slots, group);
            sums.add(sums(other, otherGroup));
            store(slots, group, sums, theirs[from]);
        }
    }

    private static boolean isSafe(long high) {
        return (high ^ (high >> 63)) >>> (SAFE_BITS - Long.SIZE) == 0;
    }

    @Override
    void addRead(GroupSlots slots, int group, ReadRow row) {
        BigDecimal repeated = form == Summand.Form.DECIMAL ? row.nextValue(BigDecimal::new) : null;
        if (repeated != null) {
            addRepeated(slots, group, repeated.setScale(Math.max(0, repeated.scale())), row.nextCount(0));
            row.skip(squared ? 2 : 1);
            return;
        }
        long nans = form == Summand.Form.FIXED ? row.nextCount(0) : 0;
        String kind = form == Summand.Form.DECIMAL ? row.next() : null;
        long count = row.nextCount(nans);
        Double special = NonFinite.parse(kind);
        DecimalSums sums = sums(slots, group);
        if (special != null || count == 0) {
            row.skip(squared ? 2 : 1);
            if (special != null) {
                sums.nonFinite.add(special, count);
            }
        } else {
            BigDecimal sum = row.nextNumber();
            if ((form == Summand.Form.WHOLE && sum.scale() != 0)
                    || (form == Summand.Form.DECIMAL
                            && !Integer.toString(sum.scale()).equals(kind))) {
                throw row.malformed("a sum of its values' scale");
            }
            sums.add(sum.scale(), count, sum.unscaledValue(), squared ? row.nextSquares() : BigInteger.ZERO);
        }
        sums.nonFinite.add(Double.NaN, nans);
        store(slots, group, sums, count + nans);
    }

    private void addRepeated(GroupSlots slots, int group, BigDecimal value, long count) {
        DecimalSums sums = sums(slots, group);
        BigInteger sum = value.unscaledValue().multiply(BigInteger.valueOf(count));
        sums.add(value.scale(), count, sum, squared ? sum.multiply(value.unscaledValue()) : BigInteger.ZERO);
        store(slots, group, sums, count);
    }

    @Override
    boolean isZero(GroupSlots slots, int group) {
        return isZero(slots.words, start(slots, group));
    }

    private static boolean isZero(long[] words, int at) {
        return (words[at] | words[at + LOW] | words[at + HIGH]) == 0 && words[at + SCALE] != IN_OBJECT;
    }

    @Override
    Object value(GroupSlots slots, int group, Aggregate aggregate) {
        long[] words = slots.words;
        int at = start(slots, group);
        long low = words[at + LOW];
        Aggregate.Statistic statistic = aggregate.statistic();
        if (words[at + SCALE] == IN_OBJECT || words[at + HIGH] != low >> 63 || statistic.needsSquares()) {
            return sums(slots, group).value(aggregate, words[at]);
        }
        if (aggregate.type().kind() == TypeKind.BIGINT) {
            return low;
        }
        BigDecimal sum = BigDecimal.valueOf(low, (int) words[at + SCALE]);
        return statistic == Aggregate.Statistic.SUM
                ? aggregate.digits().sum(sum)
                : aggregate.digits().average(sum, words[at]);
    }

    @Override
    boolean differsFrom(long[] copy, GroupSlots slots, int group, Aggregate.Statistic statistic) {
        if (statistic != Aggregate.Statistic.SUM) {
            return super.differsFrom(copy, slots, group, statistic);
        }
        int at = start(slots, group);
        return slots.words[at + SCALE] == copy[firstWord + SCALE] && slots.words[at + LOW] != copy[firstWord + LOW];
    }

    @Override
    void write(DataOutput out, GroupSlots slots, int group) throws IOException {
        super.write(out, slots, group);
        sums(slots, group).write(out);
    }

    @Override
    void read(DataInput in, GroupSlots slots, int group) throws IOException {
        long count = Varints.read(in);
        DecimalSums sums = sums(slots, group);
        sums.read(in);
        store(slots, group, sums, count);
    }

    /** The group's own object, or a copy of its words. After changing it, {@link #store} it. */
    DecimalSums sums(GroupSlots slots, int group) {
        if (slots.object(group, slot) instanceof DecimalSums kept) {
            return kept;
        }
        long[] words = slots.words;
        int at = start(slots, group);
        long low = words[at + LOW];
        BigInteger sum = BigInteger.valueOf(low);
        if (words[at + HIGH] != low >> 63) {
            sum = sum.add(BigInteger.valueOf(words[at + HIGH] - (low >> 63)).shiftLeft(Long.SIZE));
        }
        DecimalSums sums = new DecimalSums();
        sums.add((int) words[at + SCALE], words[at], sum, BigInteger.ZERO);
        return sums;
    }

    private void store(GroupSlots slots, int group, DecimalSums sums, long addedCount) {
        DecimalSums.Part only = sums.onlyPart();
        boolean fits =
                only != null && only.squares().signum() == 0 && only.sum().bitLength() <= SAFE_BITS;
        long[] words = slots.words;
        int at = start(slots, group);
        words[at] += addedCount;
        words[at + SCALE] = IN_OBJECT;
        if (only != null && fits) {
            words[at + SCALE] = only.scale();
            words[at + LOW] = only.sum().longValue();
            words[at + HIGH] = only.sum().shiftRight(Long.SIZE).longValue();
        }
        slots.setObject(group, slot, fits ? null : sums, squared);
    }
}
