package io.rowcast.internal.index;

import java.util.Arrays;

/**
 * The packed form of postings.
 *
 * <p>A posting is a header, then {@link Atoms}: the leading one, then the inline ones. The header holds the filter's
 * slot, the leading atom's register and the {@link Form}'s number, which is 0 for a bare one.
 *
 * <p>A <em>leaf</em> is an array: a word for its format, then at most {@link #LEAF_SIZE} postings padded to one stride.
 * Its atoms are narrow if they all can be, and it is <em>uniform</em> if its postings differ only in slot and constants.
 * Leaves have no spare room and are replaced on each change, which keeps both
 * the heap and a scan small. A posting on its own is passed as a leaf of one.
 */
final class Postings {

    static final int LEAF_SIZE = 32;

    /** Where a leaf's first posting is. */
    static final int FIRST = 1;

    static final int SLOT_BITS = 26;
    private static final int REGISTER_BITS = 15;
    private static final int FORM_SHIFT = SLOT_BITS + REGISTER_BITS;

    private static final long MIXED = 1L << Integer.SIZE;

    static final long[] EMPTY_LEAF = {format(1, false)};

    private Postings() {}

    /** A leaf of one posting, from a start and a span for each atom. */
    static long[] of(int slot, int register, int form, long... bounds) {
        long[] leaf = new long[FIRST + 1 + bounds.length];
        leaf[0] = format(bounds.length / 2, true);
        leaf[FIRST] = slot | (long) register << SLOT_BITS | (long) form << FORM_SHIFT;
        System.arraycopy(bounds, 0, leaf, FIRST + 1, bounds.length);
        for (int i = 0; i < bounds.length; i += 2) {
            if (!Atoms.fitsNarrow(bounds[i], bounds[i + 1])) {
                return leaf;
            }
        }
        return reformat(leaf, format(bounds.length / 2, false));
    }

    /** A leaf of one posting that has nothing to check. */
    static long[] lone(int slot) {
        return of(slot, Probes.ALWAYS, 0, 0, 0);
    }

    /** The slot of such a leaf; -1 for any other. */
    static int loneSlot(long[] leaf) {
        return count(leaf) == 1 && leaf[FIRST] == slot(leaf[FIRST]) ? slot(leaf[FIRST]) : -1;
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

    static int stride(long[] leaf) {
        return (int) leaf[0];
    }

    static boolean isWide(long[] leaf) {
        return leaf[0] < 0;
    }

    static boolean isUniform(long[] leaf) {
        return (leaf[0] & MIXED) == 0;
    }

    static int count(long[] leaf) {
        return (leaf.length - FIRST) / stride(leaf);
    }

    static void addSlots(long[] leaf, Hits hits) {
        for (int at = FIRST; at < leaf.length; at += stride(leaf)) {
            hits.add(slot(leaf[at]));
        }
    }

    /** Where an atom of the posting at this offset starts. Atom 0 is the leading one. */
    static long start(long[] leaf, int at, int atom) {
        return isWide(leaf) ? leaf[at + 1 + 2 * atom] : Atoms.startOf(leaf[at + 1 + atom]);
    }

    /** Where it ends: before its start, if it wraps around. */
    static long end(long[] leaf, int at, int atom) {
        return isWide(leaf) ? leaf[at + 1 + 2 * atom] + leaf[at + 2 + 2 * atom] : Atoms.endOf(leaf[at + 1 + atom]);
    }

    /** The leaf with all the postings of another put in at an index. */
    static long[] insert(long[] leaf, int index, long[] more) {
        long format = format(Math.max(atoms(leaf), atoms(more)), isWide(leaf) || isWide(more));
        long[] old = reformat(leaf, format);
        long[] added = reformat(more, format);
        long[] grown = Arrays.copyOf(old, old.length + added.length - FIRST);
        int at = FIRST + index * stride(old);
        System.arraycopy(added, FIRST, grown, at, added.length - FIRST);
        System.arraycopy(old, at, grown, at + added.length - FIRST, old.length - at);
        return markIfMixed(grown);
    }

    /** The leaf without a posting that has this one's header and leading atom; the same leaf if it has none. */
    static long[] remove(long[] leaf, long[] posting) {
        int stride = stride(leaf);
        for (int at = FIRST; at < leaf.length; at += stride) {
            if (compareIdentity(leaf, at, posting) == 0) {
                long[] shrunk = Arrays.copyOf(leaf, leaf.length - stride);
                System.arraycopy(leaf, at + stride, shrunk, at, shrunk.length - at);
                return markIfMixed(shrunk);
            }
        }
        return leaf;
    }

    /** Orders postings by what {@link #remove} tells them apart by. */
    static int compareIdentity(long[] leaf, int at, long[] posting) {
        int order = Long.compare(leaf[at], posting[FIRST]);
        if (order == 0) {
            order = Long.compare(start(leaf, at, 0), start(posting, FIRST, 0));
        }
        return order != 0 ? order : Long.compare(end(leaf, at, 0), end(posting, FIRST, 0));
    }

    static long[] slice(long[] leaf, int from, int to) {
        long[] part = Arrays.copyOfRange(leaf, from * stride(leaf), FIRST + to * stride(leaf));
        part[0] = leaf[0];
        return markIfMixed(part);
    }

    private static long format(int atoms, boolean wide) {
        return wide ? Long.MIN_VALUE | (1 + 2L * atoms) : 1L + atoms;
    }

    private static long[] markIfMixed(long[] leaf) {
        long differences = 0;
        for (int at = FIRST; at < leaf.length; at += stride(leaf)) {
            differences |= leaf[at] ^ leaf[FIRST];
        }
        leaf[0] = differences >>> SLOT_BITS == 0 ? leaf[0] & ~MIXED : leaf[0] | MIXED;
        return leaf;
    }

    private static int atoms(long[] leaf) {
        return (stride(leaf) - 1) / (isWide(leaf) ? 2 : 1);
    }

    private static long[] reformat(long[] leaf, long format) {
        if ((leaf[0] & ~MIXED) == format) {
            return leaf;
        }
        long[] copy = new long[FIRST + count(leaf) * (int) format];
        copy[0] = format;
        for (int from = FIRST, to = FIRST; from < leaf.length; from += stride(leaf), to += stride(copy)) {
            copy[to] = leaf[from];
            for (int atom = 0; atom < atoms(leaf); atom++) {
                long start = start(leaf, from, atom);
                long span = end(leaf, from, atom) - start;
                if (isWide(copy)) {
                    copy[to + 1 + 2 * atom] = start;
                    copy[to + 2 + 2 * atom] = span;
                } else {
                    copy[to + 1 + atom] = Atoms.narrow(start, span);
                }
            }
        }
        return copy;
    }
}
