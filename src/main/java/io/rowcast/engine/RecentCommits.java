package io.rowcast.engine;

import org.jspecify.annotations.Nullable;

/**
 * The ids of dispatched transactions that no read has yet been seen to see. A commit can be streamed before it is visible,
 * and a read that misses one would lose it: its effects have gone by.
 */
final class RecentCommits {
    private static final int KEPT = 1 << 16;

    /** An id this far ahead of a fence is no running transaction's, but one from before the ids last wrapped around. */
    private static final int MAX_LEAD = 1 << 24;

    private int[] ids = {};
    private long count;
    private long shown;

    /** Of the last transaction that changed rows. */
    private @Nullable String position;

    void add(String end, long transactionId) {
        position = end;
        if (transactionId == Fence.NO_ID) {
            return;
        }
        if (ids.length == 0) {
            ids = new int[KEPT];
        }
        ids[(int) (count++ % KEPT)] = (int) transactionId;
    }

    /** Those that a read which starts now must see. */
    Span unshown() {
        return new Span(shown, count, position);
    }

    boolean areVisible(Span span, Fence fence) {
        if (fence.isExact()) {
            return span.position == null || !fence.isPassedBy(span.position);
        }
        for (long i = Math.max(span.from, count - KEPT); i < span.to; i++) {
            int id = ids[(int) (i % KEPT)];
            if (!fence.sees(id) && fence.lead(id) < MAX_LEAD) {
                return false;
            }
        }
        shown = Math.max(shown, span.to);
        return true;
    }

    record Span(long from, long to, @Nullable String position) {}
}
