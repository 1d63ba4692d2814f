package io.rowcast.spring.internal.store;

import java.io.Serializable;

/** One part of a {@code Run}. */
class ChunkRow {

    String source = "";
    int shard;
    long firstDelta;
    long lastDelta;
    int part;
    int plainBytes;
    byte[] payload = {};

    record Id(String source, int shard, long firstDelta, long lastDelta, int part) implements Serializable {}
}
