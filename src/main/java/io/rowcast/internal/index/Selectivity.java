package io.rowcast.internal.index;

import io.rowcast.internal.index.Guard.Atom;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;

/**
 * Guesses how much a guard narrows the search, in bits: each halves the rows that pass. The engine has no statistics, and
 * a filter must be planned the same when it is removed, so the guess rests on types and constants alone. A number hints at
 * the size of its domain: 48213 is an id, and 3 a priority.
 */
final class Selectivity {

    /** For something with two values, and for a range that is open at one end. */
    private static final int HALF = 1;

    private static final int SHORT_TEXT = 4;
    private static final int UNKNOWN = 12;
    private static final int SMALL_INTEGER = 3;

    private Selectivity() {}

    /** An AND is as selective as its best part, and an OR somewhat less than its worst. 0 if it cannot be looked up. */
    static int of(Guard guard) {
        if (guard instanceof Atom atom) {
            return of(atom);
        }
        int bits = 0;
        if (guard instanceof Guard.AllOf all) {
            for (Guard part : all.parts()) {
                bits = Math.max(bits, of(part));
            }
        } else if (guard instanceof Guard.AnyOf any) {
            bits = Integer.MAX_VALUE;
            for (Guard part : any.parts()) {
                bits = Math.min(bits, of(part));
            }
            bits -= Math.min(log2(any.parts().size() / 2), bits / 2);
        }
        return bits;
    }

    private static int of(Atom atom) {
        boolean integer = atom.probe().encoding() == Probe.Encoding.INTEGER;
        return switch (atom.role()) {
            case CHECK -> 0;
            case FROM, UP_TO -> HALF;
            case RANGE -> integer ? Math.max(HALF + 1, domain(atom.end()) - log2(atom.span())) : UNKNOWN - 1;
            case KEY -> integer ? domain(atom.start()) : ofEquality(atom);
        };
    }

    private static int ofEquality(Atom atom) {
        SqlType type = atom.probe().operand().template().type();
        if (atom.probe().encoding() == Probe.Encoding.NULLNESS || type.kind() == TypeKind.BOOLEAN) {
            return HALF;
        }
        if (type.kind() == TypeKind.ENUM) {
            return log2(type.labels().size());
        }
        return atom.probe().encoding() == Probe.Encoding.TEXT_CODE && atom.exact() ? SHORT_TEXT : UNKNOWN;
    }

    private static int domain(long value) {
        return Math.max(SMALL_INTEGER, log2(value < 0 ? ~value : value));
    }

    private static int log2(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }
}
