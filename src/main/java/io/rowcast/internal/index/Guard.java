package io.rowcast.internal.index;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a filter with its binds is TRUE, in the index's terms. NULL and FALSE are alike here: no NOT is left. */
sealed interface Guard {

    Guard ALWAYS = new AllOf(List.of());

    record AllOf(List<Guard> parts) implements Guard {}

    /**
     * An OR or IN. Without parts it is never true.
     *
     * @param disjoint whether no row can reach two of the parts through the index
     * @param term what the VM runs if the parts are not used
     */
    record AnyOf(List<Guard> parts, boolean disjoint, Term term) implements Guard {}

    /** A condition that only the VM can judge. */
    record Opaque(Term term) implements Guard {}

    /**
     * The probe's operand has a value whose code is {@code start}, or one of the {@code span} codes after it. The span
     * is unsigned and wraps around, which is how {@code <>} is said.
     *
     * @param exact whether that settles the condition; if not, it does except for a code at either end
     * @param low the value of an equality, or the lower bound of a range, unless it is of a word type
     * @param high likewise the upper bound, or the prefix of the last text in it
     */
    record Atom(
            Probe probe,
            Role role,
            long start,
            long span,
            boolean exact,
            @Nullable Object low,
            @Nullable Object high) implements Guard {

        static Atom equal(Probe probe, long code, @Nullable Object value) {
            return new Atom(probe, Role.KEY, code, 0, probe.isExact(code), value, null);
        }

        static Atom unequal(Probe probe, long code) {
            return probe.isExact(code)
                    ? new Atom(probe, Role.CHECK, code + 1, -2, true, null, null)
                    : new Atom(probe, Role.CHECK, code, -1, false, null, null);
        }

        long end() {
            return start + span;
        }
    }

    /** What the index can do with an atom. */
    enum Role {
        /** An equality. */
        KEY,
        RANGE,
        FROM,
        UP_TO,
        /** Cannot be looked up. */
        CHECK
    }
}
