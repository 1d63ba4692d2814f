package io.rowcast.spring.internal.store;

import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A parked change, sealed. */
class ParkedRow {

    String source = "";
    long subscription;
    long batchSequence;
    int changeIndex;
    String rowKey = "";

    @Nullable
    String failure;

    Instant parkedAt = Instant.EPOCH;
    int plainBytes;
    byte[] payload = {};

    record Id(String source, long subscription, long batchSequence, int changeIndex) implements Serializable {}
}
