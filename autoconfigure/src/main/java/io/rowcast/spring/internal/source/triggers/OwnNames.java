package io.rowcast.spring.internal.source.triggers;

/** Names what one source keeps in the database. Triggers in databases that exist rely on these names. */
record OwnNames(String source) {

    static final String PREFIX = "rowcast_";

    /** One row: the source's identity, the last batch, and the last that has been deleted. */
    static final String STATE = "state";

    /** A row for each watched table. */
    static final String TABLES = "tables";

    static final String CHANGES = "changes";

    /** Unquoted. It has only lower-case letters, digits and underscores. */
    String table(String role) {
        return (source.startsWith(PREFIX) ? "" : PREFIX) + source + "_" + role;
    }

    /** Starts the name of each of its triggers, and of no other source's. The table's id and a colon follow. */
    String triggers() {
        return "rowcast:" + source + ":";
    }

    String trigger(int tableId, String suffix) {
        return triggers() + tableId + ":" + suffix;
    }
}
