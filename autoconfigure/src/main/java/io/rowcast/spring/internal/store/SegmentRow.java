package io.rowcast.spring.internal.store;

import java.io.Serializable;

/** A {@link Segment}, sealed. */
class SegmentRow {

    String source = "";
    long subscription;
    long lastSequence;
    long firstSequence;
    int plainBytes;
    byte[] payload = {};

    record Id(String source, long subscription, long lastSequence) implements Serializable {}
}
