package io.rowcast.spring.internal.setup;

import java.util.Locale;
import org.postgresql.replication.LogSequenceNumber;

/** Positions in PostgreSQL's log, as numbers and as the text that it writes: 0/1A2B3C8. */
public final class Positions {

    private Positions() {}

    public static long parse(String position) {
        return LogSequenceNumber.valueOf(position).asLong();
    }

    /** The driver's own way goes through a formatter, which costs more than decoding a small transaction. */
    public static String text(long position) {
        return (Long.toHexString(position >>> 32) + "/" + Integer.toHexString((int) position)).toUpperCase(Locale.ROOT);
    }

    public static boolean isAfter(String position, String other) {
        return Long.compareUnsigned(parse(position), parse(other)) > 0;
    }
}
