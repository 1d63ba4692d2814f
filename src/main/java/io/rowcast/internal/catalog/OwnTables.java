package io.rowcast.internal.catalog;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;

/** The tables of Rowcast's store, which hold every subscription's rows. A live catalog leaves them out. */
public final class OwnTables {

    private static final String PREFIX = "rowcast_";

    private OwnTables() {}

    /** Whatever the schema. */
    public static boolean include(String table) {
        return table.startsWith(PREFIX);
    }

    /** For a database that may store a bare name in upper case. */
    public static boolean includeInAnyCase(String table) {
        return table.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }

    public static RowcastException refusal(String table) {
        return ErrorCode.UNKNOWN_TABLE.exception("table " + table + " cannot be watched or read, because names that"
                + " start with " + PREFIX + " are reserved for Rowcast's store");
    }
}
