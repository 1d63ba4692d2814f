package io.rowcast.spring.internal.store.run;

import java.util.Arrays;

/**
 * Sorted operations that stand for some consecutive deltas of a shard. The run that starts at delta 1 is the base.
 *
 * @param bytes before compression
 */
public record Run(long firstDelta, long lastDelta, long parts, long bytes) {

    /** Of one part, before compression. */
    public static final int CHUNK_BYTES = 128 * 1024;

    /** Removes from earlier runs every entry whose key starts with this one. It comes first among equal keys. */
    static final int REMOVE_ALL = 0;

    static final int REMOVE = 1;
    static final int PUT = 2;

    /** The heap that reading it takes. */
    long weight() {
        return Math.min(bytes, CHUNK_BYTES);
    }

    static boolean startsWith(byte[] key, byte[] prefix) {
        return key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
    }
}
