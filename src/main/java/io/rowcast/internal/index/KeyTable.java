package io.rowcast.internal.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The postings whose equalities are on one set of registers, hashed on their codes. Without registers it has one key.
 *
 * <p>Open addressing with linear probing. A look-up costs what its cache misses cost, so a cell is a single word: a tag
 * and a payload. While the keys differ in few bits, as ids, enums and short texts do, the tag is those bits, packed.
 * Otherwise it is a hash, and the key is in a parallel array. Once there is a cell for every possible tag, only the payloads
 * are kept. A lone posting with nothing more to check is its own payload; otherwise other parallel arrays hold its leaf or
 * {@link SortedBucket}.
 */
final class KeyTable {

    static final int ABSENT = -1;

    private static final int PAYLOAD_BITS = Postings.SLOT_BITS + 1;
    private static final int TAG_BITS = Long.SIZE - PAYLOAD_BITS;

    private static final int PAYLOAD_MASK = (1 << PAYLOAD_BITS) - 1;

    /** The payload of a cell with a bucket is this plus its leaf's length. Any other is a slot plus one; a free cell is 0. */
    private static final int BUCKET = Slots.MAX_FILTERS + 1;

    private static final int MIN_CAPACITY = 4;
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;
    private static final long TAG_MASK = (1L << TAG_BITS) - 1;

    final int[] registers;

    /** The first key. A tag has the bits in which a code differs from its code. */
    private final long[] origin;

    /** The bits that each code takes in a tag; null once they do not fit. */
    private int @Nullable [] widths;

    /** The payloads by tag, in place of the cells, if every possible tag has a place. Then keys never collide. */
    private int @Nullable [] direct = new int[MIN_CAPACITY];

    private long[] cells = {};
    private int capacity = MIN_CAPACITY;
    private long[] keys = {};
    private long[][] leaves = {};
    private @Nullable SortedBucket[] sorted = {};
    private long sought;

    @SuppressWarnings("UnusedVariable") // Only written, so that the compiler cannot drop the reads.
    private long touched;

    private KeyFilter filter = new KeyFilter(MIN_CAPACITY);
    private int size;

    /** Keys removed since the filter was built. */
    private int stale;

    KeyTable(int[] registers, long[] firstKey) {
        this.registers = registers;
        this.origin = firstKey;
        this.widths = new int[registers.length];
    }

    /**
     * Starts a look-up for the key that is in the registers, and brings its cell into the cache. Starting them all before
     * finishing any lets the misses of all tables overlap.
     *
     * @return false if the key is surely absent
     */
    boolean seek(long[] codes) {
        int[] bits = widths;
        long tag = 0;
        long unfit = 0;
        for (int i = 0; i < registers.length; i++) {
            long code = codes[registers[i]] ^ origin[i];
            unfit |= Atoms.nullity(codes, registers[i]) | (bits == null ? 0 : code >>> bits[i]);
            tag = extend(tag, i, code);
        }
        sought = tag & TAG_MASK;
        if (unfit != 0) {
            return false;
        }
        if (direct != null) {
            touched = (long) direct[(int) tag] + (leaf((int) tag) == null ? 0 : 1);
            return true;
        }
        if (!filter.mayHave(sought * GOLDEN)) {
            return false;
        }
        int home = home(sought);
        touched = cells[home] + (leaf(home) == null ? 0 : 1) + (bits == null ? keys[home * registers.length] : 0);
        return true;
    }

    /** Finishes the look-up: the key's cell, or {@link #ABSENT}. */
    int found(long[] codes) {
        if (direct != null) {
            return direct[(int) sought] == 0 ? ABSENT : (int) sought;
        }
        long[] all = cells;
        for (int cell = home(sought); all[cell] != 0; cell = (cell + 1) & (all.length - 1)) {
            if (all[cell] >>> PAYLOAD_BITS == sought && (widths != null || hasKey(cell, codes))) {
                return cell;
            }
        }
        return ABSENT;
    }

    int find(long[] codes) {
        return seek(codes) ? found(codes) : ABSENT;
    }

    /** The slot of the cell's lone posting; negative if it has a bucket or nothing. */
    int loneSlot(int cell) {
        int payload = payload(cell);
        return payload >= BUCKET ? -1 : payload - 1;
    }

    /** The length of the cell's leaf, known without a read of it. */
    int leafLength(int cell) {
        return payload(cell) - BUCKET;
    }

    long @Nullable [] leaf(int cell) {
        return cell < leaves.length ? leaves[cell] : null;
    }

    @Nullable
    SortedBucket sorted(int cell) {
        return cell < sorted.length ? sorted[cell] : null;
    }

    int capacity() {
        return capacity;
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
        SortedBucket bucket = sorted(cell);
        if (bucket != null) {
            bucket.add(posting);
        } else {
            long[] leaf = leafAt(cell);
            store(cell, Postings.insert(leaf, Postings.count(leaf), posting));
        }
    }

    void remove(long[] key, long[] posting) {
        int cell = locate(key);
        SortedBucket bucket = sorted(cell);
        if (bucket != null) {
            bucket.remove(posting);
            if (bucket.runs().length == 0) {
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

    private int payload(int cell) {
        return direct != null ? direct[cell] : (int) cells[cell] & PAYLOAD_MASK;
    }

    private boolean hasKey(int cell, long[] codes) {
        long difference = 0;
        for (int i = 0; i < registers.length; i++) {
            difference |= keys[cell * registers.length + i] ^ codes[registers[i]];
        }
        return difference == 0;
    }

    /** Adds a key's next code to its tag. */
    private long extend(long tag, int index, long code) {
        if (widths != null) {
            return tag << widths[index] | code;
        }
        long mixed = (tag + code) * GOLDEN;
        return mixed ^ mixed >>> 32;
    }

    private int home(long tag) {
        return (int) ((tag * GOLDEN) >>> Long.numberOfLeadingZeros(capacity - 1L));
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
            tag = extend(tag, i, key[i] ^ origin[i]);
        }
        if (direct != null) {
            direct[(int) tag] = BUCKET;
            return (int) tag;
        }
        tag &= TAG_MASK;
        filter.add(tag * GOLDEN);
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
        long[] leaf = leaf(cell);
        if (leaf != null) {
            return leaf;
        }
        return loneSlot(cell) < 0 ? Postings.EMPTY_LEAF : Postings.lone(loneSlot(cell));
    }

    private void store(int cell, long[] leaf) {
        int lone = Postings.loneSlot(leaf);
        if (lone >= 0) {
            set(cell, lone + 1, null, null);
        } else if (Postings.count(leaf) > Postings.LEAF_SIZE) {
            set(cell, BUCKET, null, new SortedBucket(leaf));
        } else {
            set(cell, BUCKET + leaf.length, leaf, null);
        }
    }

    private void set(int cell, int payload, long @Nullable [] leaf, @Nullable SortedBucket bucket) {
        if (direct != null) {
            direct[cell] = payload;
        } else {
            cells[cell] = payload == 0 ? 0 : (cells[cell] & ~(long) PAYLOAD_MASK) | payload;
        }
        leaves = with(leaves, cell, leaf);
        sorted = with(sorted, cell, bucket);
    }

    /** A parallel array is empty until some cell needs it. */
    private <T> @Nullable T[] with(@Nullable T[] parallel, int cell, @Nullable T value) {
        @Nullable T[] array = value != null && parallel.length == 0 ? Arrays.copyOf(parallel, capacity()) : parallel;
        if (array.length > 0) {
            array[cell] = value;
        }
        return array;
    }

    /** Moves later cells back into the gap, so that no tombstones pile up. */
    private void free(int freed) {
        int mask = capacity() - 1;
        int gap = freed;
        for (int cell = (gap + 1) & mask; direct == null && cells[cell] != 0; cell = (cell + 1) & mask) {
            if (((cell - home(cells[cell] >>> PAYLOAD_BITS)) & mask) >= ((cell - gap) & mask)) {
                cells[gap] = cells[cell];
                set(gap, payload(cell), leaf(cell), sorted(cell));
                if (widths == null) {
                    System.arraycopy(keys, cell * registers.length, keys, gap * registers.length, registers.length);
                }
                gap = cell;
            }
        }
        set(gap, 0, null, null);
        if (--size * 8 < capacity() && capacity() > MIN_CAPACITY) {
            rehash(capacity() / 2, widths);
        } else if (direct == null && ++stale > capacity()) {
            rehash(capacity(), widths);
        }
    }

    /** Widths only grow, and a tag has few bits, so a table is rehashed for them a few dozen times at most. */
    private void makeRoomFor(long[] key) {
        int[] needed = widths == null ? null : widths.clone();
        int total = 0;
        for (int i = 0; needed != null && i < key.length; i++) {
            needed[i] = Math.max(needed[i], Long.SIZE - Long.numberOfLeadingZeros(key[i] ^ origin[i]));
            total += needed[i];
        }
        boolean wider = !Arrays.equals(needed, widths);
        boolean full = (direct == null || wider) && (size + 1) * 2 > capacity();
        if (full || wider) {
            // Payloads by tag may have filled every place.
            rehash(full ? 4 * Integer.highestOneBit(size) : capacity(), total <= TAG_BITS ? needed : null);
        }
    }

    private void rehash(int newCapacity, int @Nullable [] newWidths) {
        int[] oldWidths = widths;
        int[] oldDirect = direct;
        int oldCapacity = capacity;
        long[] oldCells = cells;
        long[] oldKeys = keys;
        long[][] oldLeaves = leaves;
        @Nullable SortedBucket[] oldSorted = sorted;
        widths = newWidths;
        capacity = newCapacity;
        boolean fits = newWidths != null && Arrays.stream(newWidths).sum() <= Integer.numberOfTrailingZeros(capacity);
        direct = fits ? new int[capacity] : null;
        cells = new long[fits ? 0 : capacity];
        keys = new long[newWidths == null ? capacity * registers.length : 0];
        leaves = new long[0][];
        sorted = new SortedBucket[0];
        filter = new KeyFilter(cells.length);
        stale = 0;
        long[] key = new long[registers.length];
        for (int old = 0; old < oldCapacity; old++) {
            long cell = oldDirect == null ? oldCells[old] : (long) old << PAYLOAD_BITS | oldDirect[old];
            int payload = (int) cell & PAYLOAD_MASK;
            if (payload == 0) {
                continue;
            }
            long tag = cell >>> PAYLOAD_BITS;
            for (int i = key.length - 1; i >= 0; i--) {
                key[i] = oldWidths == null
                        ? oldKeys[old * key.length + i]
                        : (tag & ((1L << oldWidths[i]) - 1)) ^ origin[i];
                tag >>>= oldWidths == null ? 0 : oldWidths[i];
            }
            set(
                    claim(key),
                    payload,
                    old < oldLeaves.length ? oldLeaves[old] : null,
                    old < oldSorted.length ? oldSorted[old] : null);
        }
    }
}
