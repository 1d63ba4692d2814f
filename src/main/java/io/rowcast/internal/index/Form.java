package io.rowcast.internal.index;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a posting's inline constants mean, and what is left to check after them. Postings that differ only in their
 * constants share one. A value.
 */
final class Form {

    /** The register of each inline atom. */
    final int[] registers;

    /** A bit for each inline atom that is the last of its clause. */
    final int clauseEnds;

    /** A bit for each inexact atom: bit 0 for the leading range, then the inline ones. */
    final int inexact;

    final List<Term> remainder;
    final boolean partial;

    /** Whether passing the atoms is a match. */
    final boolean conclusive;

    Form(int[] registers, int clauseEnds, int inexact, List<Term> remainder, boolean partial) {
        this.registers = registers;
        this.clauseEnds = clauseEnds;
        this.inexact = partial ? 0 : inexact;
        this.remainder = partial ? List.of() : List.copyOf(remainder);
        this.partial = partial;
        this.conclusive = !partial && inexact == 0 && remainder.isEmpty();
    }

    /** Whether there is nothing to check beyond the keys and the leading range. */
    boolean isBare() {
        return conclusive && registers.length == 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Form that
                && Arrays.equals(registers, that.registers)
                && clauseEnds == that.clauseEnds
                && inexact == that.inexact
                && partial == that.partial
                && remainder.equals(that.remainder);
    }

    @Override
    public int hashCode() {
        return (Arrays.hashCode(registers) * 31 + clauseEnds) * 31 + remainder.hashCode();
    }
}
