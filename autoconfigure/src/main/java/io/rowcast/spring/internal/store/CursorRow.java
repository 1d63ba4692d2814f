package io.rowcast.spring.internal.store;

import java.io.Serializable;

/** A subscription's next change, and who may deliver it. */
class CursorRow {

    String source = "";
    long subscription;
    long nextSequence;
    int nextIndex;
    long claimant;

    record Id(String source, long subscription) implements Serializable {}
}
