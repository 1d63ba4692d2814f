package io.rowcast.internal.totals;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Summand;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds up integers and floats apart. The sum is an integer unless a float is among its terms. */
final class MixedTally extends Tally {

    static final int OBJECTS = 2;

    private final Aggregate.Digits terms;
    private final DecimalTally integers;
    private final FloatTally floats;

    MixedTally(Summand summand, Aggregate.Digits terms, int firstWord, int firstSlot) {
        super(summand, firstWord);
        this.terms = terms;
        this.integers = new DecimalTally(new Summand(input, Summand.Form.WHOLE, false), firstWord + 1, firstSlot);
        this.floats = new FloatTally(
                new Summand(input, Summand.Form.FLOAT, false), firstWord + 1 + integers.words(), firstSlot + 1);
    }

    @Override
    int words() {
        return 1 + integers.words() + floats.words();
    }

    @Override
    void add(GroupSlots slots, int group, Object cell, int sign) {
        Number term = terms.term(cell);
        addCount(slots, group, sign);
        (term instanceof Long ? integers : floats).add(slots, group, term, sign);
    }

    @Override
    void merge(GroupSlots slots, int group, GroupSlots other, int otherGroup) {
        super.merge(slots, group, other, otherGroup);
        integers.merge(slots, group, other, otherGroup);
        floats.merge(slots, group, other, otherGroup);
    }

    @Override
    void addRead(GroupSlots slots, int group, ReadRow row) {
        String text = row.next();
        if (text == null) {
            return;
        }
        Object term;
        try {
            term = text.contains(".") || text.endsWith("Infinity")
                    ? (Object) Double.valueOf(text)
                    : (Object) Long.valueOf(text);
        } catch (NumberFormatException quotesTheText) {
            throw row.malformed("a number");
        }
        if (row.rows() != 1) {
            throw row.malformed("the term of a single row");
        }
        add(slots, group, term, 1);
    }

    @Override
    boolean isZero(GroupSlots slots, int group) {
        return integers.isZero(slots, group) && floats.isZero(slots, group);
    }

    /** Opposite infinities give NULL, and a sum of floats that overflows is infinite. */
    @Override
    @Nullable
    Object value(GroupSlots slots, int group, Aggregate aggregate) {
        BigInteger whole =
                Objects.requireNonNull(integers.sums(slots, group).onlyPart()).sum();
        boolean sum = aggregate.statistic() == Aggregate.Statistic.SUM;
        if (sum && floats.count(slots, group) == 0) {
            if (whole.bitLength() >= Long.SIZE) {
                throw new EvaluationException("integer overflow");
            }
            return whole.longValue();
        }
        FloatSums rest = floats.sums(slots, group);
        Binary finite = rest.onlySum();
        double total = finite == null
                ? rest.nonFinite.value(aggregate.statistic())
                : finite.plus(Binary.of(whole, 0)).toDouble();
        return Double.isNaN(total) ? null : total / (sum ? 1 : count(slots, group));
    }

    @Override
    void write(DataOutput out, GroupSlots slots, int group) throws IOException {
        super.write(out, slots, group);
        integers.write(out, slots, group);
        floats.write(out, slots, group);
    }

    @Override
    void read(DataInput in, GroupSlots slots, int group) throws IOException {
        super.read(in, slots, group);
        integers.read(in, slots, group);
        floats.read(in, slots, group);
    }
}
