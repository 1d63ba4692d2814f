package io.rowcast.spring.internal.source;

import org.postgresql.replication.LogSequenceNumber;

/** Arithmetic on positions in one database's log. */
public final class Positions {

    private Positions() {}

    /** How many bytes the second lies past the first; negative if it lies before. */
    public static long distance(String from, String to) {
        return LogSequenceNumber.valueOf(to).asLong()
                - LogSequenceNumber.valueOf(from).asLong();
    }
}
