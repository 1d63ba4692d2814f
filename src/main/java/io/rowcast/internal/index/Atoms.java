package io.rowcast.internal.index;

/**
 * The two packed forms of an atom, and their tests. Neither test branches, because the outcome cannot be predicted.
 *
 * <p>A <em>wide</em> atom is two words, its start and its span. A <em>narrow</em> one has both in one word, and serves
 * where its bounds fit an {@code int}. It is tested against the code clamped to that range, which no bound touches.
 *
 * <p>A register is an even offset into an array. The code is there, and the next word is its <em>state</em>: the clamped
 * code, or {@link #NULL_STATE}.
 */
final class Atoms {

    private static final int NULL_BIT = 62;
    private static final long LOW_HALF = 0xFFFFFFFFL;

    /** Keeps a state minus a start positive, so that the subtraction leaves the NULL bit alone. */
    private static final long BIAS = 1L << 33;

    static final long NULL_STATE = 1L << NULL_BIT | BIAS;

    private Atoms() {}

    static long stateOf(long code) {
        return BIAS + clamp(code);
    }

    /** 1 if the register is NULL, else 0. */
    static long nullity(long[] registers, int register) {
        return registers[register + 1] >>> NULL_BIT;
    }

    /** 1 if the narrow atom holds, else 0. */
    static long holdsNarrow(long state, long atom) {
        long offset = (state - (atom >> Integer.SIZE)) & (1L << NULL_BIT | LOW_HALF);
        return (offset - (atom & LOW_HALF) - 1) >>> 63;
    }

    /** 1 if the wide atom holds, else 0. */
    static long holdsWide(long code, long state, long start, long span) {
        return atMostUnsigned(code - start, span) & ~(state >>> NULL_BIT);
    }

    /** 1 if {@code left <= right} as unsigned numbers, else 0. */
    private static long atMostUnsigned(long left, long right) {
        return ~((~right & left) | ((~right | left) & (right - left))) >>> 63;
    }

    static boolean fitsNarrow(long start, long span) {
        long atom = narrow(start, span);
        // A clamped code stands for many, so an atom must not start at the highest or end at the lowest.
        return startOf(atom) == start
                && endOf(atom) == start + span
                && start != Long.MAX_VALUE
                && start + span != Long.MIN_VALUE;
    }

    static long narrow(long start, long span) {
        return (long) clamp(start) << Integer.SIZE | ((clamp(start + span) - clamp(start)) & LOW_HALF);
    }

    static long startOf(long narrow) {
        return unclamp((int) (narrow >> Integer.SIZE));
    }

    static long endOf(long narrow) {
        return unclamp((int) (narrow >> Integer.SIZE) + (int) narrow);
    }

    private static int clamp(long code) {
        return (int) code == code ? (int) code : code < 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
    }

    private static long unclamp(int bound) {
        return bound == Integer.MIN_VALUE ? Long.MIN_VALUE : bound == Integer.MAX_VALUE ? Long.MAX_VALUE : bound;
    }
}
