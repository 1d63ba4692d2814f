package io.rowcast.internal.index;

import io.rowcast.internal.index.Guard.Atom;
import io.rowcast.internal.index.Guard.Role;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.type.CodePointOrdering;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the atoms of ordered comparisons. */
final class Ranges {

    /** A rank covers eight bytes of a text, so bounds that share this many characters leave it little to tell. */
    private static final int MIN_SHARED_PREFIX = 6;

    /** Shared prefixes are cut to a multiple of this, and to the maximum, so that few lengths need a probe. */
    private static final int PREFIX_STEP = 4;

    private static final int MAX_SHARED_PREFIX = 64;

    /** Pairing is quadratic, and a longer conjunction is left to the VM anyway. */
    private static final int MAX_PAIRED = 64;

    private Ranges() {}

    static Atom bound(Probe probe, ComparisonOperator operator, long code, @Nullable Object value) {
        boolean exact = probe.isExact(code);
        boolean lower = operator.holds(1);
        long edge = code;
        if (exact && !operator.holds(0)) {
            // Nothing lies beyond the last code. The VM says so, for a row that ties with it.
            exact = code != (lower ? Long.MAX_VALUE : Long.MIN_VALUE);
            edge += exact ? (lower ? 1 : -1) : 0;
        }
        return lower
                ? new Atom(probe, Role.FROM, edge, Long.MAX_VALUE - edge, exact, value, null)
                : new Atom(probe, Role.UP_TO, Long.MIN_VALUE, edge - Long.MIN_VALUE, exact, null, value);
    }

    /** The texts that start with a prefix. */
    static Atom prefix(Probe probe, String prefix) {
        return textRange(probe, prefix, prefix);
    }

    /** Joins a lower and an upper bound on the same operand into one range. */
    static void pairBounds(List<Guard> conjuncts) {
        for (int i = 0; i < Math.min(conjuncts.size(), MAX_PAIRED); i++) {
            if (!(conjuncts.get(i) instanceof Atom from) || from.role() != Role.FROM) {
                continue;
            }
            for (int j = 0; j < Math.min(conjuncts.size(), MAX_PAIRED); j++) {
                if (conjuncts.get(j) instanceof Atom upTo
                        && upTo.role() == Role.UP_TO
                        && upTo.probe().equals(from.probe())
                        && from.start() <= upTo.end()) {
                    boolean exact = from.exact() && upTo.exact();
                    long span = upTo.end() - from.start();
                    conjuncts.set(
                            i, new Atom(from.probe(), Role.RANGE, from.start(), span, exact, from.low(), upTo.high()));
                    conjuncts.set(j, Guard.ALWAYS);
                    break;
                }
            }
        }
        conjuncts.removeIf(
                conjunct -> conjunct instanceof Guard.AllOf all && all.parts().isEmpty());
    }

    /**
     * Splits a range of texts whose bounds start alike, as URLs do, into an equality on that prefix and a range on what
     * follows. Without this all such ranges would have one rank. Any other atom is returned alone.
     */
    static List<Atom> splitSharedPrefix(Atom range) {
        if (!(range.probe().ordering() instanceof CodePointOrdering)
                || !(range.low() instanceof String low)
                || !(range.high() instanceof String high)
                || Math.max(low.length(), high.length()) <= Long.BYTES) {
            return List.of(range);
        }
        int shared = 0;
        int limit = Math.min(MAX_SHARED_PREFIX, Math.min(low.length(), high.length()));
        while (shared < limit && low.charAt(shared) == high.charAt(shared)) {
            shared++;
        }
        boolean ranksTellLittle = shared >= MIN_SHARED_PREFIX || range.span() == 0;
        if (!ranksTellLittle || shared < PREFIX_STEP || CodePointOrdering.INSTANCE.compare(low, high) > 0) {
            return List.of(range);
        }
        int length = shared - shared % PREFIX_STEP;
        Probe prefix = range.probe().as(Probe.Encoding.PREFIX_HASH, length);
        Probe suffix = range.probe().as(Probe.Encoding.SUFFIX_RANK, length);
        return List.of(Atom.equal(prefix, prefix.encode(low), null), textRange(suffix, low, high));
    }

    /** From {@code low} to the last text that starts with {@code high}. */
    private static Atom textRange(Probe probe, String low, String high) {
        long start = CodePointOrdering.rank(low, probe.offset(), false);
        long end = CodePointOrdering.rank(high, probe.offset(), true);
        return new Atom(probe, Role.RANGE, start, end - start, false, low, high);
    }
}
