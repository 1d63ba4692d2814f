package io.rowcast.internal.totals;

import java.math.BigInteger;

/** The sums of one input in one group, where its words cannot hold them. */
abstract class Sums {

    /** About what they take for short numbers of one scale. Beside a sum of squares there always is such an object. */
    static final int USUAL_BYTES = 320;

    /** What its slots have counted for it. It changes in place, so its former size cannot be worked out. */
    long countedBytes;

    /** About how much heap it takes. */
    abstract long bytes();

    static long digitBytes(BigInteger number) {
        return number.bitLength() / Byte.SIZE;
    }
}
