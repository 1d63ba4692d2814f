package io.rowcast.internal.index;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Postings with leading ranges on one register, sorted by where they start: a two-level B-tree. A search finds the code's
 * leaf and walks back for ranges that reach it. There are two ways to keep that walk close to the matches.
 *
 * <p>In the {@link #SHORT} run no range reaches over more than a few leaves, whatever its width in codes. That is most
 * ranges, however the codes are distributed. Any other run has ranges of similar width, and the walk ends {@link #widest}
 * before the code. Ranges without a lower bound are kept mirrored, which makes them ranges without an upper one.
 */
final class SortedRun {

    /** In place of a width class, for the run of ranges that end within {@link #SHORT_LEAVES} of their start. */
    static final int SHORT = -1;

    private static final int SHORT_LEAVES = 6;

    /** Width class of ranges without an upper bound. */
    private static final int FROM = 100;

    /** Width class of ranges without a lower bound. */
    private static final int UP_TO = 101;

    /** The widths in one class differ by at most 2 to this power. */
    private static final int CLASS_BITS = 4;

    private static final int LEAF_WORDS = 32;
    private static final int MIN_LEAF_SIZE = 8;
    private static final int MIN_SIGNPOSTED = 16;

    final int register;
    final int widthClass;

    /** All ones if mirrored. */
    private final long mirror;

    private long[][] leaves = {Postings.EMPTY_LEAF};
    private long[] firstStarts = new long[1];
    private long[] lastEnds = new long[1];
    private short[] lengths = new short[1];
    private int leafCount = 1;

    /** Unsigned. */
    private long widest;

    private @Nullable Signposts signposts;

    /** Searches that the signposts did not serve. They are made anew once those have cost about as much as that does. */
    private int fullSearches;

    @SuppressWarnings("UnusedVariable") // Only written, so that the compiler cannot drop the reads.
    private long touched;

    SortedRun(int register, int widthClass) {
        this.register = register;
        this.widthClass = widthClass;
        this.mirror = widthClass == UP_TO ? -1 : 0;
    }

    static int widthClass(long[] posting) {
        long start = Postings.start(posting, Postings.FIRST, 0);
        long span = span(posting, Postings.FIRST);
        if (span == -1 || start + span == Long.MAX_VALUE) {
            return FROM;
        }
        return start == Long.MIN_VALUE ? UP_TO : (Long.SIZE - Long.numberOfLeadingZeros(span)) / CLASS_BITS;
    }

    static boolean isOpenEnded(int widthClass) {
        return widthClass >= FROM;
    }

    /** Gathers the leaves that may have a range that holds the code. */
    void search(long code, Leaves found) {
        long point = code ^ mirror;
        long[] starts = firstStarts;
        int leaf = lastStartingBy(point);
        int farthest = widthClass == SHORT ? Math.max(0, leaf - SHORT_LEAVES + 1) : 0;
        for (; leaf >= farthest && starts[leaf] <= point; leaf--) {
            if (lastEnds[leaf] >= point) {
                found.add(leaves[leaf], lengths[leaf]);
            }
            if (Long.compareUnsigned(point - starts[leaf], widest) > 0) {
                return;
            }
        }
    }

    /** The last leaf that starts at or before the point, or the first. */
    private int lastStartingBy(long point) {
        Signposts posts = signposts;
        if (posts != null) {
            int part = posts.part(point);
            int first = posts.first(part);
            int last = posts.last(part);
            if (last < leafCount
                    && (first == 0 || firstStarts[first] <= point)
                    && (last + 1 == leafCount || firstStarts[last + 1] > point)) {
                // What the walk will read, so that these misses overlap with the search's.
                touched = lastEnds[first] + lengths[first] + (leaves[first] == null ? 0 : 1);
                return lastStartingBy(point, first, last - first + 1);
            }
        }
        if (leafCount >= MIN_SIGNPOSTED && ++fullSearches > leafCount / 4) {
            signposts = new Signposts(firstStarts, leafCount);
            fullSearches = 0;
        }
        return lastStartingBy(point, 0, leafCount);
    }

    private int lastStartingBy(long point, int first, int count) {
        long[] starts = firstStarts;
        int leaf = first;
        int length = count;
        // By quarters, because the three reads of a step overlap where two steps of a binary search would not.
        for (int quarter = length >>> 2; quarter > 0; length -= 3 * quarter, quarter = length >>> 2) {
            leaf += quarter
                    * (atMost(starts[leaf + quarter], point)
                            + atMost(starts[leaf + 2 * quarter], point)
                            + atMost(starts[leaf + 3 * quarter], point));
        }
        int last = leaf + length - 1;
        return Math.min(last, leaf + atMost(starts[Math.min(leaf + 1, last)], point) + atMost(starts[last], point));
    }

    void gatherAll(Leaves found) {
        for (int leaf = 0; leaf < leafCount; leaf++) {
            found.add(leaves[leaf], lengths[leaf]);
        }
    }

    /** Adds a posting. The short run hands back those that are, or have now become, too long for it. */
    void add(long[] posting, Consumer<long[]> tooLong) {
        int target = leafFor(posting);
        if (overreaches(target, end(posting, Postings.FIRST))) {
            tooLong.accept(posting);
            return;
        }
        boolean split = insert(target, posting);
        // A split brings the leaf that a range must not reach one closer.
        for (int leaf = target; split && leaf >= Math.max(0, target + 1 - SHORT_LEAVES); leaf--) {
            while (overreaches(leaf, lastEnds[leaf])) {
                tooLong.accept(takeOverreaching(leaf));
            }
        }
    }

    private boolean overreaches(int leaf, long end) {
        return widthClass == SHORT && leaf + SHORT_LEAVES < leafCount && end >= firstStarts[leaf + SHORT_LEAVES];
    }

    private long[] takeOverreaching(int target) {
        long[] leaf = leaves[target];
        int index = 0;
        while (!overreaches(target, end(leaf, Postings.FIRST + index * Postings.stride(leaf)))) {
            index++;
        }
        long[] posting = Postings.slice(leaf, index, index + 1);
        shrink(target, Postings.remove(leaf, posting));
        return posting;
    }

    /** Returns whether the leaf was split. */
    private boolean insert(int target, long[] posting) {
        long span = span(posting, Postings.FIRST);
        if (Long.compareUnsigned(span, widest) > 0) {
            widest = span;
        }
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
            return false;
        }
        if (leafCount == leaves.length) {
            resize(leafCount * 2);
        }
        move(target + 1, target + 2);
        set(target, Postings.slice(grown, 0, count / 2));
        set(target + 1, Postings.slice(grown, count / 2, count));
        return true;
    }

    /** Returns whether the posting was here. */
    boolean remove(long[] posting) {
        int target = leafFor(posting);
        long[] shrunk = Postings.remove(leaves[target], posting);
        if (shrunk == leaves[target]) {
            return false;
        }
        shrink(target, shrunk);
        return true;
    }

    private void shrink(int target, long[] shrunk) {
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
                signposts = null;
            }
        }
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

    private long end(long[] postings, int at) {
        return start(postings, at) + span(postings, at);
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
            lastEnd = Math.max(lastEnd, end(leaf, at));
        }
        leaves[index] = leaf;
        lengths[index] = (short) leaf.length;
        lastEnds[index] = lastEnd;
        firstStarts[index] = leaf.length == Postings.FIRST ? Long.MAX_VALUE : start(leaf, Postings.FIRST);
    }

    /** Shifts the leaves from one position on to another. */
    private void move(int from, int to) {
        int length = leafCount - from;
        System.arraycopy(leaves, from, leaves, to, length);
        System.arraycopy(firstStarts, from, firstStarts, to, length);
        System.arraycopy(lastEnds, from, lastEnds, to, length);
        System.arraycopy(lengths, from, lengths, to, length);
        leafCount += to - from;
    }

    private void resize(int capacity) {
        leaves = Arrays.copyOf(leaves, capacity);
        firstStarts = Arrays.copyOf(firstStarts, capacity);
        lengths = Arrays.copyOf(lengths, capacity);
        lastEnds = Arrays.copyOf(lastEnds, capacity);
    }
}
