package io.rowcast.internal.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The postings whose equalities are on one set of registers, hashed on their codes. Without registers it has one key.
 *
 * <p>Open addressing with linear probing. A look-up costs what its cache misses cost, so a cell is a single word: a tag
 * and a payload. While the codes are small, as ids, enums and short texts are, the tag is the key itself, packed.
 * Otherwise it is a hash, and the key is in a parallel array. A lone posting with nothing more to check is its own
 * payload; otherwise other parallel arrays hold its leaf or {@link SortedBucket}.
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

    /** The bits that each code takes in a tag; null once they do not fit. */
    private int @Nullable [] widths;

    /** Whether there is a cell for every possible tag, as with serial ids. Then keys lie close together and never collide. */
    private boolean direct;

    private long[] cells = new long[MIN_CAPACITY];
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

    KeyTable(int[] registers) {
        this.registers = registers;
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
            long code = codes[registers[i]];
            unfit |= Atoms.nullity(codes, registers[i]) | (bits == null ? 0 : code >>> bits[i]);
            tag = extend(tag, i, code);
        }
        sought = tag & TAG_MASK;
        if (unfit != 0 || !(direct || filter.mayHave(sought * GOLDEN))) {
            return false;
        }
        int home = home(sought);
        touched = cells[home] + (leaf(home) == null ? 0 : 1) + (bits == null ? keys[home * registers.length] : 0);
        return true;
    }

    /** Finishes the look-up: the key's cell, or {@link #ABSENT}. */
    int found(long[] codes) {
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
        int payload = (int) cells[cell] & PAYLOAD_MASK;
        return payload >= BUCKET ? -1 : payload - 1;
    }

    /** The length of the cell's leaf, known without a read of it. */
    int leafLength(int cell) {
        return ((int) cells[cell] & PAYLOAD_MASK) - BUCKET;
    }

    long @Nullable [] leaf(int cell) {
        return cell < leaves.length ? leaves[cell] : null;
    }

    @Nullable
    SortedBucket sorted(int cell) {
        return cell < sorted.length ? sorted[cell] : null;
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
        return (int) (direct ? tag : (tag * GOLDEN) >>> Long.numberOfLeadingZeros(cells.length - 1L));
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
            tag = extend(tag, i, key[i]);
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
        cells[cell] = (cells[cell] & ~(long) PAYLOAD_MASK) | payload;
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
        for (int cell = (gap + 1) & mask; !direct && cells[cell] != 0; cell = (cell + 1) & mask) {
            if (((cell - home(cells[cell] >>> PAYLOAD_BITS)) & mask) >= ((cell - gap) & mask)) {
                cells[gap] = cells[cell];
                set(gap, (int) cells[cell] & PAYLOAD_MASK, leaf(cell), sorted(cell));
                if (widths == null) {
                    System.arraycopy(keys, cell * registers.length, keys, gap * registers.length, registers.length);
                }
                gap = cell;
            }
        }
        set(gap, 0, null, null);
        cells[gap] = 0;
        if (--size * 8 < capacity() && capacity() > MIN_CAPACITY) {
            rehash(capacity() / 2, widths);
        } else if (++stale > capacity()) {
            rehash(capacity(), widths);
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
        long[][] oldLeaves = leaves;
        @Nullable SortedBucket[] oldSorted = sorted;
        widths = newWidths;
        direct = newWidths != null && Arrays.stream(newWidths).sum() <= Integer.numberOfTrailingZeros(capacity);
        cells = new long[capacity];
        keys = new long[newWidths == null ? capacity * registers.length : 0];
        leaves = new long[0][];
        sorted = new SortedBucket[0];
        filter = new KeyFilter(capacity);
        stale = 0;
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
            set(
                    claim(key),
                    (int) oldCells[old] & PAYLOAD_MASK,
                    old < oldLeaves.length ? oldLeaves[old] : null,
                    old < oldSorted.length ? oldSorted[old] : null);
        }
    }
}
