package io.rowcast.internal.index;

import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Truths;
import org.jspecify.annotations.Nullable;

/**
 * Checks the postings of the leaves that one row reaches. The hottest code in the engine: it allocates nothing, and does
 * not branch on whether an atom holds.
 */
final class LeafScanner implements LeafVisitor {

    private final Slots<?> filters;
    private final Frame frame = new Frame();

    // Set by the index when filters change. The rest are arguments, because a store into an old object costs a fence.
    Form[] forms = {};
    long[] codes = {};

    LeafScanner(Slots<?> filters) {
        this.filters = filters;
    }

    @Override
    public void visit(long[] leaf, @Nullable Object[] row, Hits hits) {
        long[] registers = codes;
        int stride = Postings.stride(leaf);
        long passed = 0;
        for (int at = leaf.length - stride; at > 0; at -= stride) {
            int register = Postings.register(leaf[at]);
            long inRange = Postings.within(registers[register], leaf[at + Postings.START], leaf[at + Postings.SPAN]);
            passed = passed << 1 | (inRange & registers[register + 1]);
        }
        hits.reserve(Postings.LEAF_SIZE);
        for (; passed != 0; passed &= passed - 1) {
            int at = Postings.FIRST + Long.numberOfTrailingZeros(passed) * stride;
            long header = leaf[at];
            int number = Postings.form(header);
            int matches = 1;
            if (number != 0) {
                Form form = forms[number];
                matches = passesAtoms(form, leaf, at);
                if (!form.conclusive && matches != 0) {
                    conclude(form, leaf, at, row, hits);
                    continue;
                }
            }
            hits.slots[hits.count] = Postings.slot(header);
            hits.count += matches;
        }
    }

    /** Hands every posting of a leaf to the VM. */
    void judgeAll(long[] leaf, @Nullable Object[] row, Hits hits) {
        for (int at = Postings.FIRST; at < leaf.length; at += Postings.stride(leaf)) {
            judge(Postings.slot(leaf[at]), row, hits);
        }
    }

    void judge(int slot, @Nullable Object[] row, Hits hits) {
        filters.get(slot).judge(row, frame, hits);
    }

    private int passesAtoms(Form form, long[] leaf, int at) {
        long[] registers = codes;
        int[] atoms = form.registers;
        long all = 1;
        long any = 0;
        for (int i = 0; i < atoms.length; i++) {
            int constants = at + Postings.ATOMS + 2 * i;
            any |= Postings.within(registers[atoms[i]], leaf[constants], leaf[constants + 1]) & registers[atoms[i] + 1];
            long goesOn = ~form.clauseEnds >>> i & 1;
            all &= any | goesOn;
            any &= goesOn;
        }
        return (int) all;
    }

    private void conclude(Form form, long[] leaf, int at, @Nullable Object[] row, Hits hits) {
        int slot = Postings.slot(leaf[at]);
        if (form.partial || ties(form, leaf, at)) {
            judge(slot, row, hits);
            return;
        }
        for (int i = 0; i < form.remainder.size(); i++) {
            int truths = form.remainder.get(i).program().truths(frame.on(row, filters.get(slot)));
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
            int register = atom == 0 ? Postings.register(leaf[at]) : form.registers[atom - 1];
            long offset = codes[register] - leaf[at + Postings.START + 2 * atom];
            if (offset == 0 || offset == leaf[at + Postings.SPAN + 2 * atom]) {
                return true;
            }
        }
        return false;
    }
}
