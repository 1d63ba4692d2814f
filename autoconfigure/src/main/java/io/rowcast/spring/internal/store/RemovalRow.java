package io.rowcast.spring.internal.store;

import java.io.Serializable;

/** A deleted subscription whose rows have yet to be swept away. */
class RemovalRow {

    String source = "";
    long subscription;

    record Id(String source, long subscription) implements Serializable {}
}
