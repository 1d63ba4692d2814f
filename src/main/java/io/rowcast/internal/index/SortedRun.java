package io.rowcast.internal.index;

import java.util.Arrays;

/**
 * Postings with leading ranges of similar width on one register, sorted by where they start: a two-level B-tree.
 *
 * <p>A range that holds a code starts at most {@link #widest} before it, so a search is one descent and a walk
 * back over that window. Similar widths keep the window close to the matches, however the codes are distributed. Ranges
 * without a lower bound are kept mirrored, which makes them ranges without an upper one.
 */
final class SortedRun {

    /** Width class of ranges without an upper bound. */
    private static final int FROM = 100;

    /** Width class of ranges without a lower bound. */
    private static final int UP_TO = 101;

    /** The widths in one class differ by at most 2 to this power. */
    private static final int CLASS_BITS = 4;

    private static final int LEAF_WORDS = 32;
    private static final int MIN_LEAF_SIZE = 8;

    final int register;
    final int widthClass;

    /** All ones if mirrored. */
    private final long mirror;

    private long[][] leaves = {Postings.EMPTY_LEAF};
    private long[] firstStarts = new long[1];
    private long[] lastEnds = new long[1];
    private int leafCount = 1;

    /** Unsigned. */
    private long widest;

    SortedRun(long[] posting) {
        this.register = Postings.register(posting[Postings.FIRST]);
        this.widthClass = widthClass(posting, Postings.FIRST);
        this.mirror = widthClass == UP_TO ? -1 : 0;
    }

    static int widthClass(long[] postings, int at) {
        long start = Postings.start(postings, at, 0);
        long span = span(postings, at);
        if (span == -1 || start + span == Long.MAX_VALUE) {
            return FROM;
        }
        return start == Long.MIN_VALUE ? UP_TO : (Long.SIZE - Long.numberOfLeadingZeros(span)) / CLASS_BITS;
    }

    /** Gathers the leaves that may have a range that holds the code. */
    void search(long code, Leaves found) {
        long point = code ^ mirror;
        long[] starts = firstStarts;
        int leaf = 0;
        int length = leafCount;
        // By quarters, because the three reads of a step overlap where two steps of a binary search would not.
        for (int quarter = length >>> 2; quarter > 0; length -= 3 * quarter, quarter = length >>> 2) {
            leaf += quarter
                    * (atMost(starts[leaf + quarter], point)
                            + atMost(starts[leaf + 2 * quarter], point)
                            + atMost(starts[leaf + 3 * quarter], point));
        }
        int last = leaf + length - 1;
        leaf = Math.min(last, leaf + atMost(starts[Math.min(leaf + 1, last)], point) + atMost(starts[last], point));
        for (; leaf >= 0 && starts[leaf] <= point; leaf--) {
            if (lastEnds[leaf] >= point) {
                found.add(leaves[leaf]);
            }
            if (Long.compareUnsigned(point - starts[leaf], widest) > 0) {
                return;
            }
        }
    }

    void gatherAll(Leaves found) {
        for (int leaf = 0; leaf < leafCount; leaf++) {
            found.add(leaves[leaf]);
        }
    }

    /** Whether the posting can be here: it is of this class, or of a narrower one. */
    boolean mayHold(long[] posting) {
        int other = widthClass(posting, Postings.FIRST);
        return register == Postings.register(posting[Postings.FIRST])
                && (other == widthClass || (other < widthClass && widthClass < FROM));
    }

    /**
     * Whether to add a posting that it may hold. Every run costs each row a search, so a narrower range joins this one
     * where that adds little to the window: while a quarter of its neighbours are of this class.
     */
    boolean welcomes(long[] posting) {
        if (widthClass(posting, Postings.FIRST) == widthClass) {
            return true;
        }
        long[] leaf = leaves[leafFor(posting)];
        int natives = 0;
        for (int at = Postings.FIRST; at < leaf.length; at += Postings.stride(leaf)) {
            natives += widthClass(leaf, at) == widthClass ? 1 : 0;
        }
        return natives * 4 >= Postings.count(leaf);
    }

    void add(long[] posting) {
        long span = span(posting, Postings.FIRST);
        if (Long.compareUnsigned(span, widest) > 0) {
            widest = span;
        }
        int target = leafFor(posting);
        long[] leaf = leaves[target];
        int index = 0;
        for (int at = Postings.FIRST;
                at < leaf.length && compare(leaf, at, posting) <= 0;
                at += Postings.stride(leaf)) {
            index++;
        }
        long[] grown = Postings.insert(leaf, index, posting);
        int count = Postings.count(grown);
        if (count <= capacity(grown)) {
            set(target, grown);
            return;
        }
        if (leafCount == leaves.length) {
            resize(leafCount * 2);
        }
        move(target + 1, target + 2);
        set(target, Postings.slice(grown, 0, count / 2));
        set(target + 1, Postings.slice(grown, count / 2, count));
    }

    /** Returns whether the posting was here. */
    boolean remove(long[] posting) {
        int target = leafFor(posting);
        long[] shrunk = Postings.remove(leaves[target], posting);
        if (shrunk == leaves[target]) {
            return false;
        }
        set(target, shrunk);
        int left = Math.max(0, target - 1);
        if (leafCount > 1
                && (shrunk.length == Postings.FIRST
                        || Postings.count(leaves[left]) + Postings.count(leaves[left + 1]) <= capacity(shrunk) / 2)) {
            set(left, Postings.insert(leaves[left + 1], 0, leaves[left]));
            move(left + 2, left + 1);
            leaves[leafCount] = Postings.EMPTY_LEAF;
            if (leafCount * 4 < leaves.length) {
                resize(leafCount * 2);
            }
        }
        return true;
    }

    boolean isEmpty() {
        return leaves[0].length == Postings.FIRST;
    }

    /** 1 if {@code left <= right}, else 0, without a branch that could not be predicted. */
    private static int atMost(long left, long right) {
        long difference = right - left;
        return (int) (~(difference ^ ((right ^ left) & (difference ^ right))) >>> 63);
    }

    /** A search reads whole leaves for the few postings in its window, so long postings get short leaves. */
    private static int capacity(long[] leaf) {
        return Math.max(MIN_LEAF_SIZE, LEAF_WORDS / Postings.stride(leaf));
    }

    /** The last leaf that starts at or before the posting, or the first. */
    private int leafFor(long[] posting) {
        long start = start(posting, Postings.FIRST);
        int low = 0;
        int high = leafCount - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (firstStarts[middle] < start
                    || (firstStarts[middle] == start && compare(leaves[middle], Postings.FIRST, posting) <= 0)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** The header breaks ties, so that removal is a search even among a million equal ranges. */
    private int compare(long[] leaf, int at, long[] posting) {
        int order = Long.compare(start(leaf, at), start(posting, Postings.FIRST));
        return order != 0 ? order : Postings.compareIdentity(leaf, at, posting);
    }

    private long start(long[] postings, int at) {
        if (span(postings, at) == -1) {
            return Long.MIN_VALUE;
        }
        return mirror == 0 ? Postings.start(postings, at, 0) : ~Postings.end(postings, at, 0);
    }

    /** Unsigned. A range that wraps around counts as one that covers everything. */
    private static long span(long[] postings, int at) {
        long start = Postings.start(postings, at, 0);
        long end = Postings.end(postings, at, 0);
        return end < start ? -1 : end - start;
    }

    private void set(int index, long[] leaf) {
        long lastEnd = Long.MIN_VALUE;
        for (int at = Postings.FIRST; at < leaf.length; at += Postings.stride(leaf)) {
            lastEnd = Math.max(lastEnd, start(leaf, at) + span(leaf, at));
        }
        leaves[index] = leaf;
        lastEnds[index] = lastEnd;
        firstStarts[index] = leaf.length == Postings.FIRST ? Long.MAX_VALUE : start(leaf, Postings.FIRST);
    }

    /** Shifts the leaves from one position on to another. */
    private void move(int from, int to) {
        int length = leafCount - from;
        System.arraycopy(leaves, from, leaves, to, length);
        System.arraycopy(firstStarts, from, firstStarts, to, length);
        System.arraycopy(lastEnds, from, lastEnds, to, length);
        leafCount += to - from;
    }

    private void resize(int capacity) {
        leaves = Arrays.copyOf(leaves, capacity);
        firstStarts = Arrays.copyOf(firstStarts, capacity);
        lastEnds = Arrays.copyOf(lastEnds, capacity);
    }
}
