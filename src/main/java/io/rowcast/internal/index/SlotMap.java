package io.rowcast.internal.index;

/**
 * A scratch map from slots to numbers that are not negative. It is sized for each use, so that the usual few entries
 * stay in the processor's first cache where an array over all slots would not.
 */
public final class SlotMap {

    public static final int ABSENT = -1;

    /** Roomy, so that a probe seldom meets another slot and its branch is predictable. */
    private static final int MIN_CAPACITY = 256;

    private static final int LAST_USE = (1 << (Integer.SIZE - Postings.SLOT_BITS)) - 1;

    /** The value in the high half; the use that wrote it and the slot in the low half. */
    private long[] cells = new long[MIN_CAPACITY];

    /** Cells of earlier uses count as free, which spares clearing them each time. */
    private int use;

    /** Empties it, for at most this many slots. */
    public void reset(int expected) {
        int capacity = Math.max(MIN_CAPACITY, Integer.highestOneBit(expected) * 4);
        if (use++ == LAST_USE || capacity > cells.length) {
            cells = new long[capacity];
            use = 1;
        }
    }

    /** Returns the slot's earlier value, or {@link #ABSENT}. */
    public int put(int slot, int value) {
        int cell = locate(slot);
        int earlier = valueAt(cell);
        cells[cell] = (long) value << Integer.SIZE | Integer.toUnsignedLong(key(slot));
        return earlier;
    }

    public int get(int slot) {
        return valueAt(locate(slot));
    }

    private int key(int slot) {
        return use << Postings.SLOT_BITS | slot;
    }

    private boolean isTaken(int cell) {
        return (int) cells[cell] >>> Postings.SLOT_BITS == use;
    }

    private int valueAt(int cell) {
        return isTaken(cell) ? (int) (cells[cell] >>> Integer.SIZE) : ABSENT;
    }

    private int locate(int slot) {
        int mask = cells.length - 1;
        int cell = (int) ((slot * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & mask;
        while (isTaken(cell) && (int) cells[cell] != key(slot)) {
            cell = (cell + 1) & mask;
        }
        return cell;
    }
}
