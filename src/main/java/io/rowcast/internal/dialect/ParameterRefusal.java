package io.rowcast.internal.dialect;

import io.rowcast.RowcastException;

/** The database refused a query that it may accept with its parameters written another way. */
public final class ParameterRefusal extends RuntimeException {

    /** Two expressions that must be the same, as in a select list and GROUP BY, may differ only in a parameter. */
    public static final int MUST_BE_SHARED = 0;

    private static final long serialVersionUID = 1;

    private final RowcastException refusal;
    private final int untyped;

    public ParameterRefusal(RowcastException refusal, int untyped) {
        super(refusal);
        this.refusal = refusal;
        this.untyped = untyped;
    }

    /** What to report if nothing helps. */
    public RowcastException refusal() {
        return refusal;
    }

    /** The parameter that nothing gives a type, counted from 1; else {@link #MUST_BE_SHARED}. */
    public int untyped() {
        return untyped;
    }
}
