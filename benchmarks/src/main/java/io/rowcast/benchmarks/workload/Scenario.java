package io.rowcast.benchmarks.workload;

import java.util.List;
import java.util.Locale;

/** The four workloads, and the variations on W3. */
public enum Scenario {
    /** Two equalities. */
    W1,
    /** A narrow range. */
    W2,
    /** A mix of an equality with a bound, narrow ranges, and IN lists. */
    W3,
    /** An AND of ORs. */
    W4,
    /** Each event is an update of status and amount, with the old and the new row. */
    UPDATES,
    /** A thousand different templates. */
    SHAPES,
    /** Equality on UUIDs, and ranges on timestamps, numerics and texts. */
    TYPES,
    /** Zipf keys in subscriptions and events, and 1% of the ranges very wide. */
    SKEW,
    /** One subscription added and one removed every 100 events. */
    CHURN,
    /** Transactions of 100 rows. */
    BATCHES;

    public static final List<Scenario> BASE = List.of(W1, W2, W3, W4);

    public boolean isVariation() {
        return !BASE.contains(this);
    }

    @Override
    public String toString() {
        return isVariation() ? name().toLowerCase(Locale.ROOT) : name();
    }
}
