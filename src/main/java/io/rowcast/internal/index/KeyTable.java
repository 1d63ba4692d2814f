package io.rowcast.internal.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The postings whose equalities are on one set of registers, hashed on their codes. Without registers it has one key.
 *
 * <p>Open addressing with linear probing. A look-up costs what its cache misses cost, so a cell is a single word: a tag
 * and a payload. While the codes are small, as ids, enums and short texts are, the tag is the key itself, packed.
 * Otherwise it is a hash, and the key is in a parallel array. A lone posting with nothing more to check is its own
 * payload; otherwise another parallel array holds a leaf or a {@link SortedBucket}.
 */
final class KeyTable {

    static final int ABSENT = -1;

    private static final int PAYLOAD_BITS = Postings.SLOT_BITS + 1;
    private static final int TAG_BITS = Long.SIZE - PAYLOAD_BITS;

    /** The payload of a cell with a bucket. Any other is a slot plus one, and a free cell is 0. */
    private static final int BUCKET = (1 << PAYLOAD_BITS) - 1;

    private static final int MIN_CAPACITY = 4;
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;
    private static final Object[] NO_BUCKETS = {};

    final int[] registers;

    /** The bits that each code takes in a tag; null once they do not fit. */
    private int @Nullable [] widths;

    private long[] cells = new long[MIN_CAPACITY];
    private long[] keys = {};
    private @Nullable Object[] buckets = NO_BUCKETS;
    private int size;

    KeyTable(int[] registers) {
        this.registers = registers;
        this.widths = new int[registers.length];
    }

    /** The cell for the key that is in the registers, or {@link #ABSENT}. */
    int find(long[] codes) {
        int[] bits = widths;
        if (bits == null) {
            return findHashed(codes);
        }
        long tag = 0;
        long unfit = 0;
        for (int i = 0; i < bits.length; i++) {
            long code = codes[registers[i]];
            unfit |= code >>> bits[i] | Atoms.nullity(codes, registers[i]);
            tag = tag << bits[i] | code;
        }
        return unfit == 0 ? next(tag, home(tag)) : ABSENT;
    }

    /** The slot of the cell's lone posting; negative if it has a bucket or nothing. */
    int loneSlot(int cell) {
        int payload = (int) cells[cell] & BUCKET;
        return payload == BUCKET ? -1 : payload - 1;
    }

    /** The cell's leaf or {@link SortedBucket}, if it has one. */
    @Nullable
    Object bucket(int cell) {
        return cell < buckets.length ? buckets[cell] : null;
    }

    int capacity() {
        return cells.length;
    }

    boolean isEmpty() {
        return size == 0;
    }

    void add(long[] key, long[] posting) {
        int cell = locate(key);
        if (cell == ABSENT) {
            makeRoomFor(key);
            cell = claim(key);
            size++;
        }
        if (bucket(cell) instanceof SortedBucket sorted) {
            sorted.add(posting);
        } else {
            long[] leaf = leafAt(cell);
            store(cell, Postings.insert(leaf, Postings.count(leaf), posting));
        }
    }

    void remove(long[] key, long[] posting) {
        int cell = locate(key);
        if (bucket(cell) instanceof SortedBucket sorted) {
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
        if (Postings.count(shrunk) == 0) {
            free(cell);
        } else {
            store(cell, shrunk);
        }
    }

    private int findHashed(long[] codes) {
        long hash = 0;
        for (int register : registers) {
            if (Atoms.nullity(codes, register) != 0) {
                return ABSENT;
            }
            hash = mix(hash, codes[register]);
        }
        long tag = hash >>> PAYLOAD_BITS;
        for (int cell = next(tag, home(tag)); cell != ABSENT; cell = next(tag, cell + 1)) {
            long difference = 0;
            for (int i = 0; i < registers.length; i++) {
                difference |= keys[cell * registers.length + i] ^ codes[registers[i]];
            }
            if (difference == 0) {
                return cell;
            }
        }
        return ABSENT;
    }

    /** The first cell from this one on that has the tag, before a free one. */
    private int next(long tag, int from) {
        long[] all = cells;
        for (int cell = from & (all.length - 1); all[cell] != 0; cell = (cell + 1) & (all.length - 1)) {
            if (all[cell] >>> PAYLOAD_BITS == tag) {
                return cell;
            }
        }
        return ABSENT;
    }

    private int home(long tag) {
        return (int) ((tag * GOLDEN) >>> Long.numberOfLeadingZeros(cells.length - 1L));
    }

    private static long mix(long hash, long code) {
        long mixed = (hash + code) * GOLDEN;
        return (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
    }

    private int locate(long[] key) {
        long[] codes = new long[registers.length == 0 ? 0 : registers[registers.length - 1] + 2];
        for (int i = 0; i < key.length; i++) {
            codes[registers[i]] = key[i];
        }
        return find(codes);
    }

    /** Takes a free cell for a key that is absent and fits. */
    private int claim(long[] key) {
        long tag = 0;
        for (int i = 0; i < key.length; i++) {
            tag = widths == null ? mix(tag, key[i]) : tag << widths[i] | key[i];
        }
        tag = widths == null ? tag >>> PAYLOAD_BITS : tag;
        int cell = home(tag);
        while (cells[cell] != 0) {
            cell = (cell + 1) & (capacity() - 1);
        }
        cells[cell] = tag << PAYLOAD_BITS | BUCKET;
        if (widths == null) {
            System.arraycopy(key, 0, keys, cell * key.length, key.length);
        }
        return cell;
    }

    private long[] leafAt(int cell) {
        if (bucket(cell) instanceof long[] leaf) {
            return leaf;
        }
        return loneSlot(cell) < 0 ? Postings.EMPTY_LEAF : Postings.lone(loneSlot(cell));
    }

    private void store(int cell, long[] leaf) {
        int lone = Postings.loneSlot(leaf);
        if (lone >= 0) {
            set(cell, lone + 1, null);
        } else {
            set(cell, BUCKET, Postings.count(leaf) > Postings.LEAF_SIZE ? new SortedBucket(leaf) : leaf);
        }
    }

    private void set(int cell, int payload, @Nullable Object bucket) {
        cells[cell] = (cells[cell] & ~(long) BUCKET) | payload;
        if (bucket != null && buckets.length == 0) {
            buckets = new Object[capacity()];
        }
        if (buckets.length > 0) {
            buckets[cell] = bucket;
        }
    }

    /** Moves later cells back into the gap, so that no tombstones pile up. */
    private void free(int freed) {
        int mask = capacity() - 1;
        int gap = freed;
        for (int cell = (gap + 1) & mask; cells[cell] != 0; cell = (cell + 1) & mask) {
            if (((cell - home(cells[cell] >>> PAYLOAD_BITS)) & mask) >= ((cell - gap) & mask)) {
                cells[gap] = cells[cell];
                set(gap, (int) cells[cell] & BUCKET, bucket(cell));
                if (widths == null) {
                    System.arraycopy(keys, cell * registers.length, keys, gap * registers.length, registers.length);
                }
                gap = cell;
            }
        }
        set(gap, 0, null);
        cells[gap] = 0;
        if (--size * 8 < capacity() && capacity() > MIN_CAPACITY) {
            rehash(capacity() / 2, widths);
        }
    }

    /** Widths only grow, and a tag has few bits, so a table is rehashed for them a few dozen times at most. */
    private void makeRoomFor(long[] key) {
        int[] needed = widths == null ? null : widths.clone();
        int total = 0;
        for (int i = 0; needed != null && i < key.length; i++) {
            needed[i] = Math.max(needed[i], Long.SIZE - Long.numberOfLeadingZeros(key[i]));
            total += needed[i];
        }
        boolean full = (size + 1) * 2 > capacity();
        if (full || !Arrays.equals(needed, widths)) {
            rehash(full ? capacity() * 2 : capacity(), total <= TAG_BITS ? needed : null);
        }
    }

    private void rehash(int capacity, int @Nullable [] newWidths) {
        int[] oldWidths = widths;
        long[] oldCells = cells;
        long[] oldKeys = keys;
        @Nullable Object[] oldBuckets = buckets;
        widths = newWidths;
        cells = new long[capacity];
        keys = new long[newWidths == null ? capacity * registers.length : 0];
        buckets = NO_BUCKETS;
        long[] key = new long[registers.length];
        for (int old = 0; old < oldCells.length; old++) {
            if (oldCells[old] == 0) {
                continue;
            }
            long tag = oldCells[old] >>> PAYLOAD_BITS;
            for (int i = key.length - 1; i >= 0; i--) {
                key[i] = oldWidths == null ? oldKeys[old * key.length + i] : tag & ((1L << oldWidths[i]) - 1);
                tag >>>= oldWidths == null ? 0 : oldWidths[i];
            }
            set(claim(key), (int) oldCells[old] & BUCKET, old < oldBuckets.length ? oldBuckets[old] : null);
        }
    }
}
