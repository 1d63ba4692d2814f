package io.rowcast.internal.totals;

import io.rowcast.internal.plan.Aggregate;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Counts NaNs and infinities, which could not be taken out of a sum again. */
final class NonFinite {

    private long nans;
    private long positive;
    private long negative;

    /** NaN or an infinity; null for any other text. */
    static @Nullable Double parse(@Nullable String text) {
        return "NaN".equals(text) || "Infinity".equals(text) || "-Infinity".equals(text) ? Double.valueOf(text) : null;
    }

    void add(double value, long count) {
        if (Double.isNaN(value)) {
            nans += count;
        } else if (value > 0) {
            positive += count;
        } else {
            negative += count;
        }
    }

    void add(NonFinite other) {
        nans += other.nans;
        positive += other.positive;
        negative += other.negative;
    }

    boolean isZero() {
        return (nans | positive | negative) == 0;
    }

    /** A statistic of values among which these are. */
    double value(Aggregate.Statistic statistic) {
        if (statistic.needsSquares() || nans != 0 || (positive != 0 && negative != 0)) {
            return Double.NaN;
        }
        return positive != 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }

    void write(DataOutput out) throws IOException {
        Varints.write(out, nans);
        Varints.write(out, positive);
        Varints.write(out, negative);
    }

    /** Adds what {@link #write} wrote. */
    void read(DataInput in) throws IOException {
        nans += Varints.read(in);
        positive += Varints.read(in);
        negative += Varints.read(in);
    }
}
