package io.rowcast.internal.totals;

import io.rowcast.internal.plan.Grouping;

/** What a grouping's aggregates need to keep. Aggregates of one input share it. Immutable. */
public final class TotalsLayout {

    public TotalsLayout(Grouping grouping) {}

    /** About how much heap one group's totals take. */
    public int bytesPerGroup() {
        throw new UnsupportedOperationException();
    }
}
