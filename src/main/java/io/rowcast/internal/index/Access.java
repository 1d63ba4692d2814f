package io.rowcast.internal.index;

import io.rowcast.internal.index.Guard.Atom;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One way by which rows reach a filter: what a posting says, before it is packed. */
final class Access {

    private static final int MAX_KEYS = 8;
    private static final int MAX_INLINE_ATOMS = 12;
    private static final int MAX_REMAINDER = 8;

    /** Equalities that are hashed together. */
    final List<Atom> keys = new ArrayList<>(2);

    /** The range by which a large bucket is sorted. Without one, any atom takes its place in the posting. */
    @Nullable
    Atom lead;

    /** Further conditions, all needed, each met by any of its atoms. */
    final List<List<Atom>> clauses = new ArrayList<>(2);

    /** Further conditions for the VM. */
    final List<Term> remainder = new ArrayList<>(0);

    /** Whether the above is only necessary, so that the VM must judge the whole filter. */
    boolean partial;

    private int inlineAtoms;

    Access(List<Guard> conjuncts, boolean partial, boolean splitPrefixes) {
        this.partial = partial;
        for (Guard conjunct : conjuncts) {
            if (conjunct instanceof Atom atom) {
                add(atom);
            } else if (conjunct instanceof Guard.AnyOf any) {
                add(any);
            } else {
                leaveToVm(((Guard.Opaque) conjunct).term());
            }
        }
        if (lead != null && splitPrefixes) {
            List<Atom> split = Ranges.splitSharedPrefix(lead);
            lead = null;
            split.forEach(this::add);
        }
        for (int i = 0; lead == null && i < clauses.size(); i++) {
            if (clauses.get(i).size() == 1) {
                lead = clauses.remove(i).get(0);
                inlineAtoms--;
            }
        }
    }

    /** Every atom, wherever it went. */
    List<Atom> atoms() {
        List<Atom> atoms = new ArrayList<>(keys);
        if (lead != null) {
            atoms.add(lead);
        }
        clauses.forEach(atoms::addAll);
        return atoms;
    }

    int inlineAtoms() {
        return inlineAtoms;
    }

    private void add(Atom atom) {
        boolean equality = atom.role() == Guard.Role.KEY;
        if (equality && atom.low() instanceof UUID uuid) {
            for (Probe.Encoding half : List.of(Probe.Encoding.UUID_HIGH, Probe.Encoding.UUID_LOW)) {
                Probe probe = atom.probe().as(half, 0);
                add(Atom.equal(probe, probe.encode(uuid), null));
            }
            return;
        }
        if (equality && keys.size() < MAX_KEYS && !isKey(atom.probe())) {
            keys.add(atom);
            partial |= !atom.exact();
            return;
        }
        Atom inline = atom;
        if (!equality && Selectivity.of(atom) > (lead == null ? 0 : Selectivity.of(lead))) {
            inline = lead;
            lead = atom;
        }
        if (inline != null && !inline(List.of(inline))) {
            partial = true;
        }
    }

    private void add(Guard.AnyOf any) {
        List<Atom> clause = new ArrayList<>();
        for (Guard part : any.parts()) {
            if (!(part instanceof Atom atom) || clause.size() > MAX_INLINE_ATOMS) {
                leaveToVm(any.term());
                return;
            }
            clause.add(atom);
        }
        if (!inline(clause)) {
            leaveToVm(any.term());
        }
    }

    private boolean isKey(Probe probe) {
        for (Atom key : keys) {
            if (key.probe().equals(probe)) {
                return true;
            }
        }
        return false;
    }

    private boolean inline(List<Atom> clause) {
        if (inlineAtoms + clause.size() > MAX_INLINE_ATOMS) {
            return false;
        }
        inlineAtoms += clause.size();
        clauses.add(clause);
        return true;
    }

    private void leaveToVm(Term term) {
        if (remainder.size() < MAX_REMAINDER) {
            remainder.add(term);
        } else {
            partial = true;
        }
    }
}
