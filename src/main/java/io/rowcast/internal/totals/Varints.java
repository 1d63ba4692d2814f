package io.rowcast.internal.totals;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigInteger;

/** Writes signed whole numbers in as few bytes as their size needs. */
final class Varints {

    /** More than any sum of squares takes. */
    private static final int MAX_BYTES = 1 << 20;

    private Varints() {}

    static void write(DataOutput out, long number) throws IOException {
        long left = (number << 1) ^ (number >> 63);
        while (left >>> 7 != 0) {
            out.writeByte((int) left | 0x80);
            left >>>= 7;
        }
        out.writeByte((int) left);
    }

    static long read(DataInput in) throws IOException {
        long bits = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = in.readByte();
            bits |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return (bits >>> 1) ^ -(bits & 1);
            }
        }
        throw damaged();
    }

    static void writeBig(DataOutput out, BigInteger number) throws IOException {
        byte[] bytes = number.signum() == 0 ? new byte[0] : number.toByteArray();
        write(out, bytes.length);
        out.write(bytes);
    }

    static BigInteger readBig(DataInput in) throws IOException {
        long length = read(in);
        if (length < 0 || length > MAX_BYTES) {
            throw damaged();
        }
        byte[] bytes = new byte[(int) length];
        in.readFully(bytes);
        return length == 0 ? BigInteger.ZERO : new BigInteger(bytes);
    }

    private static IOException damaged() {
        return new IOException("stored totals are damaged");
    }
}
