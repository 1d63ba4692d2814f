package io.rowcast.internal.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The postings whose equalities are on one set of registers, hashed on their codes. Without registers it has one key.
 *
 * <p>Open addressing with linear probing. A cell is a payload followed by the key, so a look-up reads one cache line. A
 * lone posting with nothing more to check is its own payload; otherwise the parallel array holds a leaf or a {@link
 * SortedBucket}.
 */
final class KeyTable {

    static final int ABSENT = -1;

    // Payloads. Any other is a slot plus one.
    private static final long FREE = 0;
    private static final long BUCKET = -1;

    private static final int MIN_CAPACITY = 4;

    final int[] registers;
    private final int stride;
    private long[] cells;
    private @Nullable Object[] buckets;
    private int shift;
    private int size;

    KeyTable(int[] registers) {
        this.registers = registers;
        this.stride = registers.length + 1;
        this.cells = new long[MIN_CAPACITY * stride];
        this.buckets = new Object[MIN_CAPACITY];
        this.shift = Long.numberOfLeadingZeros(MIN_CAPACITY - 1);
    }

    /** The cell for the key that is in the registers, or {@link #ABSENT}. */
    int find(long[] codes) {
        long hash = 0;
        long valid = 1;
        for (int register : registers) {
            hash = mix(hash, codes[register]);
            valid &= codes[register + 1];
        }
        if (valid == 0) {
            return ABSENT;
        }
        int mask = buckets.length - 1;
        for (int cell = (int) (hash >>> shift); cells[cell * stride] != FREE; cell = (cell + 1) & mask) {
            long difference = 0;
            for (int i = 0; i < registers.length; i++) {
                difference |= cells[cell * stride + 1 + i] ^ codes[registers[i]];
            }
            if (difference == 0) {
                return cell;
            }
        }
        return ABSENT;
    }

    /** The slot of the cell's lone posting; negative if it has a bucket or nothing. */
    int loneSlot(int cell) {
        return (int) cells[cell * stride] - 1;
    }

    /** The cell's leaf or {@link SortedBucket}, if it has one. */
    @Nullable
    Object bucket(int cell) {
        return buckets[cell];
    }

    int capacity() {
        return buckets.length;
    }

    boolean isEmpty() {
        return size == 0;
    }

    void add(long[] key, long[] posting) {
        int cell = locate(key, 0);
        if (buckets[cell] instanceof SortedBucket sorted) {
            sorted.add(posting);
            return;
        }
        long[] leaf = leafAt(cell);
        System.arraycopy(key, 0, cells, cell * stride + 1, key.length);
        store(cell, Postings.insert(leaf, Postings.count(leaf), posting));
        if (leaf.length == Postings.FIRST && ++size * 2 > capacity()) {
            resize(capacity() * 2);
        }
    }

    void remove(long[] key, long[] posting) {
        int cell = locate(key, 0);
        if (buckets[cell] instanceof SortedBucket sorted) {
            sorted.remove(posting);
            if (sorted.runs().length == 0) {
                free(cell);
            }
            return;
        }
        long[] leaf = leafAt(cell);
        long[] shrunk = Postings.remove(leaf, posting);
        if (shrunk == leaf) {
            throw new IllegalStateException("The index lost a posting");
        }
        if (shrunk.length == Postings.FIRST) {
            free(cell);
        } else {
            store(cell, shrunk);
        }
    }

    private long[] leafAt(int cell) {
        if (buckets[cell] instanceof long[] leaf) {
            return leaf;
        }
        return loneSlot(cell) < 0 ? Postings.EMPTY_LEAF : new long[] {Postings.ATOMS, loneSlot(cell), 0, 0};
    }

    private void store(int cell, long[] leaf) {
        long header = leaf[Postings.FIRST];
        boolean lone = Postings.count(leaf) == 1 && header == Postings.slot(header);
        cells[cell * stride] = lone ? header + 1 : BUCKET;
        buckets[cell] = lone ? null : Postings.count(leaf) > Postings.LEAF_SIZE ? new SortedBucket(leaf) : leaf;
    }

    /** The cell that has the key at this offset of the array, or the free one where it belongs. */
    private int locate(long[] keys, int offset) {
        int cell = home(keys, offset);
        while (cells[cell * stride] != FREE
                && !Arrays.equals(
                        cells, cell * stride + 1, (cell + 1) * stride, keys, offset, offset + registers.length)) {
            cell = (cell + 1) & (capacity() - 1);
        }
        return cell;
    }

    private int home(long[] keys, int offset) {
        long hash = 0;
        for (int i = 0; i < registers.length; i++) {
            hash = mix(hash, keys[offset + i]);
        }
        return (int) (hash >>> shift);
    }

    private static long mix(long hash, long code) {
        long mixed = (hash + code) * 0x9E3779B97F4A7C15L;
        return (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
    }

    /** Moves later cells back into the gap, so that no tombstones pile up. */
    private void free(int freed) {
        int mask = capacity() - 1;
        int gap = freed;
        for (int cell = (gap + 1) & mask; cells[cell * stride] != FREE; cell = (cell + 1) & mask) {
            if (((cell - home(cells, cell * stride + 1)) & mask) >= ((cell - gap) & mask)) {
                System.arraycopy(cells, cell * stride, cells, gap * stride, stride);
                buckets[gap] = buckets[cell];
                gap = cell;
            }
        }
        cells[gap * stride] = FREE;
        buckets[gap] = null;
        if (--size * 8 < capacity() && capacity() > MIN_CAPACITY) {
            resize(capacity() / 2);
        }
    }

    private void resize(int capacity) {
        long[] oldCells = cells;
        @Nullable Object[] oldBuckets = buckets;
        cells = new long[capacity * stride];
        buckets = new Object[capacity];
        shift = Long.numberOfLeadingZeros(capacity - 1);
        for (int old = 0; old < oldBuckets.length; old++) {
            if (oldCells[old * stride] != FREE) {
                int cell = locate(oldCells, old * stride + 1);
                System.arraycopy(oldCells, old * stride, cells, cell * stride, stride);
                buckets[cell] = oldBuckets[old];
            }
        }
    }
}
