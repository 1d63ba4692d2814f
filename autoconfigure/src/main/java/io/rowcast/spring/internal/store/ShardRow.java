package io.rowcast.spring.internal.store;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** How far one shard has come. */
class ShardRow {

    String source = "";
    int shard;
    long revision;
    long epoch;

    @Nullable
    String sourcePosition;

    @Nullable
    String sourceIdentity;

    long lastDelta;
    long checksum;

    record Id(String source, int shard) implements Serializable {}
}
