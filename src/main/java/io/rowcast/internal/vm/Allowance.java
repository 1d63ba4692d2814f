package io.rowcast.internal.vm;

/**
 * The work that one evaluation may do, in the units of {@link io.rowcast.internal.type.Sizes}. Each limit grows with the
 * evaluation's input, so large cells are served, but a short query cannot multiply them.
 */
enum Allowance {
    /** Bounds the memory. */
    BUILDING(1 << 21, "builds values of more than 2,097,152"),
    /** Bounds the time. */
    READING(1 << 22, "goes through more than 4,194,304");

    /** What each call costs, whatever its arguments. */
    static final int CALL = 8;

    static final int PER_UNIT_OF_ROW = 32;
    static final int PER_UNIT_OF_CONSTANTS = 8;

    final long base;
    final String exceeded;

    Allowance(long base, String excess) {
        this.base = base;
        this.exceeded = "the query " + excess + " characters, bytes or digits, beyond "
                + PER_UNIT_OF_ROW + " times the size of the row and " + PER_UNIT_OF_CONSTANTS
                + " times that of its constants, which is the limit";
    }
}
