package io.rowcast.internal.index;

import java.util.Arrays;

/** The leaves that one row reaches. They are gathered before any is scanned, so that their cache misses overlap. */
final class Leaves {

    private static final int WORDS_PER_CACHE_LINE = 8;

    /** Beyond these, what was fetched first would be evicted again. */
    private static final int MAX_PREFETCHED = 32;

    long[][] items = new long[MAX_PREFETCHED][];
    int count;

    @SuppressWarnings("UnusedVariable") // Only written, so that the compiler cannot drop the reads.
    private long touched;

    void add(long[] leaf) {
        if (count == items.length) {
            items = Arrays.copyOf(items, 2 * count);
        }
        items[count++] = leaf;
    }

    /** Java has no prefetch, but tight loops of reads do the same: first for the lengths, then for the rest. */
    void prefetch() {
        int some = Math.min(count, MAX_PREFETCHED);
        long sum = 0;
        for (int i = 0; i < some; i++) {
            sum += items[i].length;
        }
        for (int i = 0; i < some; i++) {
            long[] leaf = items[i];
            for (int at = WORDS_PER_CACHE_LINE - 1; at < leaf.length; at += WORDS_PER_CACHE_LINE) {
                sum += leaf[at];
            }
            sum += leaf[leaf.length - 1];
        }
        touched = sum;
    }
}
