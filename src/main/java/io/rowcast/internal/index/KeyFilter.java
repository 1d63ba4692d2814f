package io.rowcast.internal.index;

/**
 * A bit for each tag of a {@link KeyTable}, shared with other tags. It is a sixteenth of the table's size and stays in
 * cache, so that looking for an absent key seldom costs a miss. Bits are never cleared; the table builds a new one.
 */
final class KeyFilter {

    private static final int BITS_PER_CELL = 4;

    private final long[] bits;
    private final int shift;

    KeyFilter(int capacity) {
        bits = new long[Math.max(1, capacity / (Long.SIZE / BITS_PER_CELL))];
        shift = Long.numberOfLeadingZeros((long) bits.length * Long.SIZE - 1);
    }

    void add(long hash) {
        int bit = (int) (hash >>> shift);
        bits[bit >>> 6] |= 1L << bit;
    }

    boolean mayHave(long hash) {
        int bit = (int) (hash >>> shift);
        return ((bits[bit >>> 6] >>> bit) & 1) != 0;
    }
}
