package io.rowcast.internal.retain;

import io.rowcast.internal.index.Filter;
import io.rowcast.internal.index.Hits;
import io.rowcast.internal.vm.Frame;
import org.jspecify.annotations.Nullable;

/** A scan's filter, as an index holds it. Equal if they pass the same rows. */
final class RowFilter extends Filter {
    /** Null unless it is in a store's index. */
    @Nullable
    Scan scan;

    private final boolean passesAll;

    RowFilter(ScanSpec spec) {
        super(spec.term(), spec.binds());
        this.passesAll = spec.conditions().isEmpty();
    }

    /** Whether a row passes, or would but for a doubt, which the hits then have. */
    boolean mayPass(@Nullable Object[] row, Frame frame, Hits hits) {
        hits.clear();
        if (!passesAll) {
            judge(row, frame, hits);
        }
        return passesAll || hits.count() > 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowFilter that && term() == that.term() && sameValues(that);
    }

    @Override
    public int hashCode() {
        return hashOfValues() * 31 + System.identityHashCode(term());
    }
}
