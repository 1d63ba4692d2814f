package io.rowcast.internal.index;

import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Truths;
import org.jspecify.annotations.Nullable;

/**
 * Checks the postings of the leaves that one row reaches. The hottest code in the engine: it allocates nothing, and does
 * not branch on whether an atom holds. Postings are bits of a mask, from which each test clears those that fail.
 */
final class LeafScanner {

    private final Slots<?> filters;
    private final Frame frame = new Frame();

    // Set by the index when filters change. The rest are arguments, because a store into an old object costs a fence.
    Form[] forms = {};
    long[] codes = {};

    LeafScanner(Slots<?> filters) {
        this.filters = filters;
    }

    void scan(long[] leaf, @Nullable Object[] row, Hits hits) {
        hits.reserve(Postings.LEAF_SIZE);
        if (!Postings.isUniform(leaf)) {
            scanMixed(leaf, row, hits);
            return;
        }
        long header = leaf[Postings.FIRST];
        long passed = column(leaf, 0, Postings.register(header));
        int number = Postings.form(header);
        if (number != 0 && passed != 0) {
            Form form = forms[number];
            long any = 0;
            for (int i = 0; i < form.registers.length; i++) {
                any |= column(leaf, i + 1, form.registers[i]);
                if ((form.clauseEnds >>> i & 1) != 0) {
                    passed &= any;
                    any = 0;
                }
            }
            for (; !form.conclusive && passed != 0; passed &= passed - 1) {
                conclude(form, leaf, offsetOfLowest(passed, leaf), row, hits);
            }
        }
        int[] slots = hits.slots;
        int count = hits.count;
        for (; passed != 0; passed &= passed - 1) {
            slots[count++] = Postings.slot(leaf[offsetOfLowest(passed, leaf)]);
        }
        hits.count = count;
    }

    void judge(int slot, @Nullable Object[] row, Hits hits) {
        filters.get(slot).judge(row, frame, hits);
    }

    /** Tests one atom across a uniform leaf, with its register in a processor's register. */
    private long column(long[] leaf, int atom, int register) {
        int stride = Postings.stride(leaf);
        long code = codes[register];
        long state = codes[register + 1];
        long passed = 0;
        if (Postings.isWide(leaf)) {
            for (int at = leaf.length - stride + 1 + 2 * atom; at > 0; at -= stride) {
                passed += passed + Atoms.holdsWide(code, state, leaf[at], leaf[at + 1]);
            }
        } else {
            for (int at = leaf.length - stride + 1 + atom; at > 0; at -= stride) {
                passed += passed + Atoms.holdsNarrow(state, leaf[at]);
            }
        }
        return passed;
    }

    private void scanMixed(long[] leaf, @Nullable Object[] row, Hits hits) {
        int stride = Postings.stride(leaf);
        long passed = 0;
        for (int at = Postings.FIRST, index = 0; at < leaf.length; at += stride) {
            passed |= holds(leaf, at, 0, Postings.register(leaf[at])) << index++;
        }
        for (; passed != 0; passed &= passed - 1) {
            int at = offsetOfLowest(passed, leaf);
            int number = Postings.form(leaf[at]);
            int matches = 1;
            if (number != 0) {
                Form form = forms[number];
                matches = passesInlineAtoms(form, leaf, at);
                if (!form.conclusive && matches != 0) {
                    conclude(form, leaf, at, row, hits);
                    continue;
                }
            }
            hits.slots[hits.count] = Postings.slot(leaf[at]);
            hits.count += matches;
        }
    }

    private int passesInlineAtoms(Form form, long[] leaf, int at) {
        long all = 1;
        long any = 0;
        for (int i = 0; i < form.registers.length; i++) {
            any |= holds(leaf, at, i + 1, form.registers[i]);
            long goesOn = (~form.clauseEnds >>> i) & 1L;
            all &= any | goesOn;
            any &= goesOn;
        }
        return (int) all;
    }

    private long holds(long[] leaf, int at, int atom, int register) {
        return Postings.isWide(leaf)
                ? Atoms.holdsWide(
                        codes[register], codes[register + 1], leaf[at + 1 + 2 * atom], leaf[at + 2 + 2 * atom])
                : Atoms.holdsNarrow(codes[register + 1], leaf[at + 1 + atom]);
    }

    private static int offsetOfLowest(long postings, long[] leaf) {
        return Postings.FIRST + Long.numberOfTrailingZeros(postings) * Postings.stride(leaf);
    }

    private void conclude(Form form, long[] leaf, int at, @Nullable Object[] row, Hits hits) {
        int slot = Postings.slot(leaf[at]);
        if (form.partial || ties(form, leaf, at)) {
            judge(slot, row, hits);
            return;
        }
        for (int i = 0; i < form.remainder.size(); i++) {
            // The parts are one evaluation, and share its allowance.
            int truths = form.remainder.get(i).program().truths(i == 0 ? frame.on(row, filters.get(slot)) : frame);
            if (truths != Truths.TRUE) {
                if (Truths.mayBeTrue(truths)) {
                    // Another part of the filter may settle what this one cannot.
                    judge(slot, row, hits);
                }
                return;
            }
        }
        hits.add(slot);
    }

    /** Whether an inexact atom's code is at an end of its range. */
    private boolean ties(Form form, long[] leaf, int at) {
        for (int atoms = form.inexact; atoms != 0; atoms &= atoms - 1) {
            int atom = Integer.numberOfTrailingZeros(atoms);
            long code = codes[atom == 0 ? Postings.register(leaf[at]) : form.registers[atom - 1]];
            if (code == Postings.start(leaf, at, atom) || code == Postings.end(leaf, at, atom)) {
                return true;
            }
        }
        return false;
    }
}
