package io.rowcast.internal.totals;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.type.TypeKind;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The sums of any decimals. Each scale has its own, because results have the widest scale among the values that are left.
 */
final class DecimalSums extends Sums {

    /** The values of one scale, as whole numbers. */
    record Part(int scale, long count, BigInteger sum, BigInteger squares) {}

    private static final Part NOTHING = new Part(0, 0, BigInteger.ZERO, BigInteger.ZERO);

    private static final int EMPTY_BYTES = 120;

    /** With its entry and its numbers, but for their digits. */
    private static final int PART_BYTES = 168;

    final NonFinite nonFinite = new NonFinite();

    private final NavigableMap<Integer, Part> parts = new TreeMap<>();
    private long digitBytes;

    void add(int scale, long count, BigInteger sum, BigInteger squares) {
        Part before = parts.getOrDefault(scale, NOTHING);
        Part after = new Part(scale, before.count + count, before.sum.add(sum), before.squares.add(squares));
        digitBytes += digitBytes(after) - digitBytes(before);
        if (after.count == 0 && after.sum.signum() == 0 && after.squares.signum() == 0) {
            parts.remove(scale);
        } else {
            parts.put(scale, after);
        }
    }

    void add(DecimalSums other) {
        nonFinite.add(other.nonFinite);
        for (Part part : other.parts.values()) {
            add(part.scale, part.count, part.sum, part.squares);
        }
    }

    @Override
    long bytes() {
        return EMPTY_BYTES + (long) PART_BYTES * parts.size() + digitBytes;
    }

    private static long digitBytes(Part part) {
        return digitBytes(part.sum) + digitBytes(part.squares);
    }

    /** All that there is, if it is finite and of one scale. */
    @Nullable
    Part onlyPart() {
        if (!nonFinite.isZero() || parts.size() > 1) {
            return null;
        }
        return parts.isEmpty() ? NOTHING : parts.get(parts.firstKey());
    }

    Object value(Aggregate aggregate, long count) {
        Aggregate.Statistic statistic = aggregate.statistic();
        if (!nonFinite.isZero()) {
            return nonFinite.value(statistic);
        }
        BigDecimal sum = BigDecimal.ZERO;
        BigDecimal squares = BigDecimal.ZERO;
        for (Part part : parts.values()) {
            sum = sum.add(new BigDecimal(part.sum, part.scale));
            if (statistic.needsSquares()) {
                squares = squares.add(new BigDecimal(part.squares, 2 * part.scale));
            }
        }
        Aggregate.Digits digits = aggregate.digits();
        if (statistic == Aggregate.Statistic.SUM) {
            return aggregate.type().kind() == TypeKind.BIGINT ? bigint(sum) : digits.sum(sum);
        }
        if (statistic == Aggregate.Statistic.AVG) {
            return digits.average(sum, count);
        }
        BigDecimal n = BigDecimal.valueOf(count);
        BigDecimal numerator = n.multiply(squares).subtract(sum.multiply(sum));
        BigDecimal denominator = n.multiply(statistic.isOfSample() ? n.subtract(BigDecimal.ONE) : n);
        return statistic.isDeviation()
                ? digits.deviation(numerator, denominator)
                : digits.variance(numerator, denominator);
    }

    private static Object bigint(BigDecimal sum) {
        if (sum.unscaledValue().bitLength() >= Long.SIZE) {
            throw new EvaluationException("bigint out of range");
        }
        return sum.longValue();
    }

    void write(DataOutput out) throws IOException {
        nonFinite.write(out);
        Varints.write(out, parts.size());
        for (Part part : parts.values()) {
            Varints.write(out, part.scale);
            Varints.write(out, part.count);
            Varints.writeBig(out, part.sum);
            Varints.writeBig(out, part.squares);
        }
    }

    /** Adds what {@link #write} wrote. */
    void read(DataInput in) throws IOException {
        nonFinite.read(in);
        for (long left = Varints.read(in); left > 0; left--) {
            add((int) Varints.read(in), Varints.read(in), Varints.readBig(in), Varints.readBig(in));
        }
    }
}
