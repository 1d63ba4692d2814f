package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;

/** The refusal of DDL whose effect on access cannot be worked out. */
final class Unclear {

    private Unclear() {}

    static RowcastException effectOf(String what, DdlCursor source) {
        return source.error("cannot tell what " + what + " does to who may read what. Use the output of pg_dumpall"
                + " --roles-only and pg_dump --schema-only, or read the rules from the database");
    }

    /** Refuses whatever is left of a statement. It is not quoted, since it may be a password. */
    static void requireEnd(DdlCursor rest, String statement) {
        if (!rest.atEnd()) {
            throw effectOf("the end of this " + statement, rest);
        }
    }
}
