package io.rowcast.benchmarks.harness;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Formats results: {@code W1 100000 rowcast=8700000 baseline=430000 ratio=20.2}. */
public final class ResultLine {

    private ResultLine() {}

    /**
     * One figure beside another engine's. A side that was not measured is left out, and with it the ratio.
     *
     * @param other what the other engine is called on the line
     */
    public static String of(String name, int size, @Nullable Double rowcast, String other, @Nullable Double theirs) {
        StringBuilder line = new StringBuilder(name + " " + size);
        if (rowcast != null) {
            line.append(" rowcast=").append(Math.round(rowcast));
        }
        if (theirs != null) {
            line.append(' ').append(other).append('=').append(Math.round(theirs));
        }
        if (rowcast != null && theirs != null) {
            line.append(" ratio=").append(decimal(rowcast / theirs));
        }
        return line.toString();
    }

    public static String decimal(double value) {
        return String.format(Locale.ROOT, value < 2 ? "%.2f" : "%.1f", value);
    }
}
