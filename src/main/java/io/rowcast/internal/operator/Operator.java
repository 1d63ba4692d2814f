package io.rowcast.internal.operator;

/** One step from a table's rows to a result's. Equal queries share one instance. */
public interface Operator {

    /** Gives any number of deltas for one. */
    void apply(Delta input, DeltaSink output);
}
