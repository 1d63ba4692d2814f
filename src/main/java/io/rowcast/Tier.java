package io.rowcast;

/** How a subscription's result is kept up to date, cheapest first. */
public enum Tier {
    /** Each change is tested against the filter. No state. */
    MATCH,
    /** Running totals for each group. */
    FOLD,
    /** Rows held in memory. */
    RETAIN,
    /** The database runs the query again. */
    REREAD
}
