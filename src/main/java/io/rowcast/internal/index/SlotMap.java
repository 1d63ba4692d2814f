package io.rowcast.internal.index;

import java.util.Arrays;

/**
 * A scratch map from slots to numbers that are not negative. It is sized for each use, so that the usual few entries
 * stay in the processor's first cache where an array over all slots would not.
 */
public final class SlotMap {

    public static final int ABSENT = -1;

    private static final int MIN_CAPACITY = 64;

    /** The value in the high half, and the slot plus one in the low half. */
    private long[] cells = new long[MIN_CAPACITY];

    private int mask;

    /** Empties it, for at most this many slots. */
    public void reset(int expected) {
        int capacity = Math.max(MIN_CAPACITY, Integer.highestOneBit(expected) * 4);
        if (capacity > cells.length) {
            cells = new long[capacity];
        } else {
            Arrays.fill(cells, 0, capacity, 0);
        }
        mask = capacity - 1;
    }

    /** Returns the slot's earlier value, or {@link #ABSENT}. */
    public int put(int slot, int value) {
        int cell = locate(slot);
        long earlier = cells[cell];
        cells[cell] = (long) value << 32 | (slot + 1);
        return valueOf(earlier);
    }

    public int get(int slot) {
        return valueOf(cells[locate(slot)]);
    }

    private static int valueOf(long cell) {
        return cell == 0 ? ABSENT : (int) (cell >>> 32);
    }

    private int locate(int slot) {
        int cell = (int) (slot * 0x9E3779B97F4A7C15L >>> 32) & mask;
        while (cells[cell] != 0 && (int) cells[cell] != slot + 1) {
            cell = (cell + 1) & mask;
        }
        return cell;
    }
}
