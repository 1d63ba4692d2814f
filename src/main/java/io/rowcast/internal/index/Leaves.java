package io.rowcast.internal.index;

import java.util.Arrays;

/** The leaves that one row reaches. They are gathered before any is scanned, so that their cache misses overlap. */
final class Leaves {

    private static final int WORDS_PER_CACHE_LINE = 8;

    /** Beyond these, what was fetched first would be evicted again. */
    private static final int MAX_PREFETCHED = 32;

    long[][] items = new long[MAX_PREFETCHED][];
    int count;
    private int[] lengths = new int[MAX_PREFETCHED];

    @SuppressWarnings("UnusedVariable") // Only written, so that the compiler cannot drop the reads.
    private long touched;

    void add(long[] leaf, int length) {
        if (count == items.length) {
            items = Arrays.copyOf(items, 2 * count);
            lengths = Arrays.copyOf(lengths, 2 * count);
        }
        lengths[count] = length;
        items[count++] = leaf;
    }

    /** Java has no prefetch, but a tight loop of reads does the same. With the lengths known, no read waits for another. */
    void prefetch() {
        int some = Math.min(count, MAX_PREFETCHED);
        long sum = 0;
        for (int i = 0; i < some; i++) {
            long[] leaf = items[i];
            for (int at = lengths[i] - 1; at >= 0; at -= WORDS_PER_CACHE_LINE) {
                sum += leaf[at];
            }
        }
        touched = sum;
    }
}
