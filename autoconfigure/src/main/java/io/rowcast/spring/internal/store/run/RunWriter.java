package io.rowcast.spring.internal.store.run;

import java.util.Arrays;

/** Encodes operations, which must come in order, and cuts them into chunks. An entry may span chunks. */
public final class RunWriter {

    private final Parts parts;
    private byte[] chunk = new byte[256];
    private byte[] previous = {};
    private int length;
    private int part;

    public RunWriter(Parts parts) {
        this.parts = parts;
    }

    /** For a removal. */
    void add(int operation, byte[] key) {
        int mismatch = Arrays.mismatch(previous, key);
        int shared = mismatch < 0 ? key.length : mismatch;
        number(operation);
        number(shared);
        number(key.length - shared);
        bytes(key, shared);
        previous = key;
    }

    void put(byte[] key, byte[] value) {
        add(Run.PUT, key);
        number(value.length);
        bytes(value, 0);
    }

    void finish() {
        parts.accept(part, chunk, length, true);
    }

    private void number(int number) {
        int rest = number;
        do {
            makeRoom();
            chunk[length++] = (byte) (rest > 0x7F ? rest | 0x80 : rest);
            rest >>>= 7;
        } while (rest != 0);
    }

    private void bytes(byte[] bytes, int from) {
        int at = from;
        while (at < bytes.length) {
            makeRoom();
            int count = Math.min(bytes.length - at, chunk.length - length);
            System.arraycopy(bytes, at, chunk, length, count);
            at += count;
            length += count;
        }
    }

    private void makeRoom() {
        if (length == Run.CHUNK_BYTES) {
            parts.accept(part++, chunk, length, false);
            length = 0;
        } else if (length == chunk.length) {
            chunk = Arrays.copyOf(chunk, Math.min(4 * length, Run.CHUNK_BYTES));
        }
    }

    public interface Parts {
        /** The array is used again afterwards. */
        void accept(int part, byte[] plain, int length, boolean last);
    }
}
