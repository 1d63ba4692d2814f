package io.rowcast.internal.totals;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Aggregate;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The exact sums of any floats. */
final class FloatSums extends Sums {

    /** With the objects that it refers to, but for their digits. */
    private static final int BYTES = 240;

    final NonFinite nonFinite = new NonFinite();

    private Binary sum = Binary.ZERO;
    private Binary squares = Binary.ZERO;

    void add(double value, int sign, boolean squared) {
        if (Double.isFinite(value)) {
            Binary term = Binary.of(value * sign);
            add(term, squared ? term.times(Binary.of(value)) : Binary.ZERO);
        } else {
            nonFinite.add(value, sign);
        }
    }

    void add(Binary moreSum, Binary moreSquares) {
        sum = sum.plus(moreSum);
        squares = squares.plus(moreSquares);
    }

    void add(FloatSums other) {
        nonFinite.add(other.nonFinite);
        add(other.sum, other.squares);
    }

    @Override
    long bytes() {
        return BYTES + digitBytes(sum.mantissa()) + digitBytes(squares.mantissa());
    }

    /** The sum, if there is nothing else to keep. */
    @Nullable
    Binary onlySum() {
        return nonFinite.isZero() && squares.isZero() ? sum : null;
    }

    /** @param real whether to round to a float */
    double value(Aggregate.Statistic statistic, long count, boolean real) {
        if (!nonFinite.isZero()) {
            return nonFinite.value(statistic);
        }
        double total = finite(real ? sum.toFloat() : sum.toDouble());
        if (!statistic.needsSquares()) {
            return statistic == Aggregate.Statistic.SUM ? total : total / count;
        }
        BigInteger n = BigInteger.valueOf(count);
        Binary numerator = squares.times(Binary.of(n, 0)).plus(sum.times(sum).negated());
        // The squared distances from the mean add up to this, and the database must be able to hold that too.
        finite(numerator.dividedBy(n));
        double variance = numerator.dividedBy(n.multiply(statistic.isOfSample() ? n.subtract(BigInteger.ONE) : n));
        return statistic.isDeviation() ? Math.sqrt(variance) : variance;
    }

    private static double finite(double value) {
        if (Double.isInfinite(value)) {
            throw new EvaluationException("value out of range: overflow");
        }
        return value;
    }

    void write(DataOutput out) throws IOException {
        nonFinite.write(out);
        sum.write(out);
        squares.write(out);
    }

    /** Adds what {@link #write} wrote. */
    void read(DataInput in) throws IOException {
        nonFinite.read(in);
        add(Binary.read(in), Binary.read(in));
    }
}
