package io.rowcast.internal.totals;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigInteger;

/** A whole number times a power of two, as every finite float is. The number is odd, except in {@link #ZERO}. */
record Binary(BigInteger mantissa, int exponent) {

    static final Binary ZERO = new Binary(BigInteger.ZERO, 0);

    private static final int DOUBLE_BITS = 53;
    private static final int FLOAT_BITS = 24;

    static Binary of(BigInteger mantissa, int exponent) {
        int zeros = mantissa.getLowestSetBit();
        return zeros < 0 ? ZERO : new Binary(mantissa.shiftRight(zeros), exponent + zeros);
    }

    static Binary of(double finite) {
        int exponent = Math.getExponent(finite) - (DOUBLE_BITS - 1);
        return of(BigInteger.valueOf((long) Math.scalb(finite, -exponent)), exponent);
    }

    static Binary read(DataInput in) throws IOException {
        return of(Varints.readBig(in), (int) Varints.read(in));
    }

    void write(DataOutput out) throws IOException {
        Varints.writeBig(out, mantissa);
        Varints.write(out, exponent);
    }

    boolean isZero() {
        return mantissa.signum() == 0;
    }

    Binary plus(Binary other) {
        if (isZero() || other.isZero()) {
            return isZero() ? other : this;
        }
        int least = Math.min(exponent, other.exponent);
        return of(mantissa.shiftLeft(exponent - least).add(other.mantissa.shiftLeft(other.exponent - least)), least);
    }

    Binary times(Binary other) {
        return of(mantissa.multiply(other.mantissa), exponent + other.exponent);
    }

    Binary negated() {
        return new Binary(mantissa.negate(), exponent);
    }

    double toDouble() {
        return rounded(DOUBLE_BITS, Double.MIN_EXPONENT);
    }

    float toFloat() {
        return (float) rounded(FLOAT_BITS, Float.MIN_EXPONENT);
    }

    /** The double nearest to the exact quotient by a positive number. */
    double dividedBy(BigInteger divisor) {
        int shift = Math.max(0, DOUBLE_BITS + 3 + divisor.bitLength() - mantissa.bitLength());
        BigInteger[] division = mantissa.shiftLeft(shift).divideAndRemainder(divisor);
        // One more bit stands for any remainder, so that the quotient is not taken for a tie.
        BigInteger quotient = division[0].shiftLeft(1).add(BigInteger.valueOf(division[1].signum()));
        return of(quotient, exponent - shift - 1).toDouble();
    }

    /** To the nearest, and on a tie to the even one. */
    private double rounded(int bits, int minNormalExponent) {
        BigInteger size = mantissa.abs();
        int dropped = Math.max(0, Math.max(size.bitLength() - bits, minNormalExponent - (bits - 1) - exponent));
        long kept = size.shiftRight(dropped).longValue();
        // The last bit is set, so it is a tie only if no other is dropped.
        if (dropped > 0 && size.testBit(dropped - 1) && (dropped > 1 || (kept & 1) == 1)) {
            kept++;
        }
        return mantissa.signum() * Math.scalb((double) kept, exponent + dropped);
    }
}
