package io.rowcast.spring.internal.store;

/** What commits have left for the {@link Housekeeper}, by shard, counted from the first of the span. */
final class Growth {

    final long[] deltas;
    final long[] bytes;
    final boolean[] removedPrefix;
    boolean removals;

    Growth(int shards) {
        deltas = new long[shards];
        bytes = new long[shards];
        removedPrefix = new boolean[shards];
    }

    void add(Growth more) {
        for (int shard = 0; shard < deltas.length; shard++) {
            deltas[shard] += more.deltas[shard];
            bytes[shard] += more.bytes[shard];
            removedPrefix[shard] |= more.removedPrefix[shard];
        }
        removals |= more.removals;
    }
}
