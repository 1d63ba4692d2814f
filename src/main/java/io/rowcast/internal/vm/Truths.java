package io.rowcast.internal.vm;

/** A set of the truths that a condition may have, as bits. It has one member unless something is in doubt. */
public final class Truths {

    public static final int TRUE = 1;
    static final int FALSE = 2;
    static final int UNKNOWN = 4;
    static final int ANY = TRUE | FALSE | UNKNOWN;

    private Truths() {}

    public static boolean mayBeTrue(int truths) {
        return (truths & TRUE) != 0;
    }

    static int of(boolean value) {
        return value ? TRUE : FALSE;
    }

    static boolean isCertain(int truths) {
        return (truths & (truths - 1)) == 0;
    }

    static int not(int truths) {
        return (truths & UNKNOWN) | (truths & TRUE) << 1 | (truths & FALSE) >> 1;
    }

    static int and(int left, int right) {
        boolean bothMayPass = left != FALSE && right != FALSE;
        return (left & right & TRUE) | ((left | right) & FALSE) | (bothMayPass ? (left | right) & UNKNOWN : 0);
    }
}
