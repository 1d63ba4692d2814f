package io.rowcast.internal.index;

import java.util.Arrays;

/**
 * The packed form of postings.
 *
 * <p>A posting is a run of words: a header, the start and span of its leading range, then a start and a span for each
 * inline atom. The header holds the filter's slot, the leading range's register and the {@link Form}'s number, which is
 * 0 for a bare one. A <em>leaf</em> is an array of the stride, then at most {@link #LEAF_SIZE} postings padded to it.
 * Leaves have no spare room and are replaced on each change, which keeps both the heap and a scan small.
 */
final class Postings {

    static final int LEAF_SIZE = 32;
    static final int FIRST = 1;

    static final int START = 1;
    static final int SPAN = 2;
    static final int ATOMS = 3;

    static final int SLOT_BITS = 26;
    private static final int REGISTER_BITS = 14;
    private static final int FORM_SHIFT = SLOT_BITS + REGISTER_BITS;

    static final long[] EMPTY_LEAF = {ATOMS};

    private Postings() {}

    static long header(int slot, int register, int form) {
        return slot | (long) register << SLOT_BITS | (long) form << FORM_SHIFT;
    }

    static int slot(long header) {
        return (int) header & ((1 << SLOT_BITS) - 1);
    }

    static int register(long header) {
        return (int) (header >>> SLOT_BITS) & ((1 << REGISTER_BITS) - 1);
    }

    static int form(long header) {
        return (int) (header >>> FORM_SHIFT);
    }

    /** 1 if the code is in the range, else 0, without a branch: the outcome cannot be predicted. */
    static long within(long code, long start, long span) {
        long offset = code - start;
        return ~((~span & offset) | ((~span | offset) & (span - offset))) >>> 63;
    }

    static int stride(long[] leaf) {
        return (int) leaf[0];
    }

    static int count(long[] leaf) {
        return (leaf.length - FIRST) / stride(leaf);
    }

    static long[] get(long[] leaf, int index) {
        int from = FIRST + index * stride(leaf);
        return Arrays.copyOfRange(leaf, from, from + stride(leaf));
    }

    static long[] insert(long[] leaf, int index, long[] posting) {
        int stride = Math.max(stride(leaf), posting.length);
        long[] old = stride == stride(leaf) ? leaf : widen(leaf, stride);
        long[] grown = new long[old.length + stride];
        int at = FIRST + index * stride;
        System.arraycopy(old, 0, grown, 0, at);
        System.arraycopy(posting, 0, grown, at, posting.length);
        System.arraycopy(old, at, grown, at + stride, old.length - at);
        return grown;
    }

    /** The leaf without a posting that has this one's header and leading range; the same leaf if it has none. */
    static long[] remove(long[] leaf, long[] posting) {
        int stride = stride(leaf);
        for (int at = FIRST; at < leaf.length; at += stride) {
            if (leaf[at] == posting[0] && leaf[at + START] == posting[START] && leaf[at + SPAN] == posting[SPAN]) {
                long[] shrunk = Arrays.copyOf(leaf, leaf.length - stride);
                System.arraycopy(leaf, at + stride, shrunk, at, shrunk.length - at);
                return shrunk;
            }
        }
        return leaf;
    }

    static long[] slice(long[] leaf, int from, int to) {
        int stride = stride(leaf);
        long[] part = Arrays.copyOfRange(leaf, from * stride, FIRST + to * stride);
        part[0] = stride;
        return part;
    }

    static long[] concatenate(long[] first, long[] second) {
        int stride = Math.max(stride(first), stride(second));
        long[] head = widen(first, stride);
        long[] tail = widen(second, stride);
        long[] joined = Arrays.copyOf(head, head.length + tail.length - FIRST);
        System.arraycopy(tail, FIRST, joined, head.length, tail.length - FIRST);
        return joined;
    }

    private static long[] widen(long[] leaf, int stride) {
        long[] wide = new long[FIRST + count(leaf) * stride];
        wide[0] = stride;
        for (int i = 0; i < count(leaf); i++) {
            System.arraycopy(leaf, FIRST + i * stride(leaf), wide, FIRST + i * stride, stride(leaf));
        }
        return wide;
    }
}
