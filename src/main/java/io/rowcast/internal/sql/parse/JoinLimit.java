package io.rowcast.internal.sql.parse;

import io.rowcast.internal.error.ErrorCode;

/** Bounds the tables of one query, both as it is written and once its virtual tables stand in their places. */
public final class JoinLimit {

    private static final int MAX_TABLES = 32;

    private JoinLimit() {}

    public static void check(int tables) {
        if (tables > MAX_TABLES) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query joins more than " + MAX_TABLES + " tables, counting each use of one");
        }
    }
}
