package io.rowcast.benchmarks.fold;

import java.util.Locale;

/** What is aggregated. */
public enum FoldScenario {
    /** A count and a sum under each of W3's filters. */
    SUM(0),
    /** The same with an average. */
    AVG(0),
    /** As {@link #SUM}, where each event updates a row. */
    UPDATES(0),
    /** One query, for a count and a sum by window and region. */
    TUMBLE(1),
    /** The same with each row in four windows. */
    HOP(4);

    public static final int HOP_SECONDS = 10;

    private final int windowsPerRow;

    FoldScenario(int windowsPerRow) {
        this.windowsPerRow = windowsPerRow;
    }

    public boolean isWindowed() {
        return windowsPerRow > 0;
    }

    public int windowSeconds() {
        return windowsPerRow * HOP_SECONDS;
    }

    /** What is taken of the amounts. */
    public String function() {
        return this == AVG ? "avg" : "sum";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
