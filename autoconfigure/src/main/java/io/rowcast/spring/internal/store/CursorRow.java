package io.rowcast.spring.internal.store;

import java.io.Serializable;

/** A subscription's next change. */
class CursorRow {

    String source = "";
    long subscription;
    long nextSequence;
    int nextIndex;

    record Id(String source, long subscription) implements Serializable {}
}
