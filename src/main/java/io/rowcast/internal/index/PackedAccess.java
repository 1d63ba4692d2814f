package io.rowcast.internal.index;

import io.rowcast.internal.index.Guard.Atom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToIntFunction;

/** An {@link Access} in the words that a {@link KeyTable} stores. */
final class PackedAccess {

    /** In rising order, so that filters which name the same columns share a table. */
    final List<Integer> keyRegisters;

    final long[] key;
    final long[] posting;

    /** Asks for the number of each atom's probe once, and for that of the form once unless it is bare. */
    PackedAccess(Access access, int slot, ToIntFunction<Probe> registers, ToIntFunction<Form> forms) {
        keyRegisters = new ArrayList<>(access.keys.size());
        key = new long[access.keys.size()];
        for (Atom atom : access.keys) {
            int register = registers.applyAsInt(atom.probe());
            int at = -Collections.binarySearch(keyRegisters, register) - 1;
            System.arraycopy(key, at, key, at + 1, keyRegisters.size() - at);
            keyRegisters.add(at, register);
            key[at] = atom.start();
        }
        long[] bounds = new long[2 + 2 * access.inlineAtoms()];
        int leadRegister = Probes.ALWAYS;
        int inexact = 0;
        if (access.lead != null) {
            leadRegister = registers.applyAsInt(access.lead.probe());
            inexact = write(access.lead, 0, bounds);
        }
        int[] atomRegisters = new int[access.inlineAtoms()];
        int count = 0;
        int clauseEnds = 0;
        for (List<Atom> clause : access.clauses) {
            for (Atom atom : clause) {
                atomRegisters[count++] = registers.applyAsInt(atom.probe());
                inexact |= write(atom, count, bounds);
            }
            clauseEnds |= 1 << (count - 1);
        }
        Form form = new Form(atomRegisters, clauseEnds, inexact, access.remainder, access.partial);
        posting = Postings.of(slot, leadRegister, form.isBare() ? 0 : forms.applyAsInt(form), bounds);
    }

    /** Returns the atom's bit if it is inexact. */
    private static int write(Atom atom, int position, long[] bounds) {
        bounds[2 * position] = atom.start();
        bounds[2 * position + 1] = atom.span();
        return atom.exact() ? 0 : 1 << position;
    }
}
