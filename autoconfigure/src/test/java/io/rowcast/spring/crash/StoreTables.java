package io.rowcast.spring.crash;

import io.rowcast.spring.internal.capture.TestDatabase;

/** All that a crash run knows of Rowcast's store: which statements mark its steps, and where to look afterwards. */
record StoreTables(TestDatabase database) {

    static final String SHARDS = "rowcast_store.rowcast_shard";
    static final String STATE = "rowcast_store.rowcast_chunk";
    static final String SEGMENTS = "rowcast_store.rowcast_segment";
    static final String CURSORS = "rowcast_store.rowcast_cursor";

    static boolean beginsCommit(Request request) {
        return request.earlier().isEmpty() && request.has("update " + SHARDS + " set revision");
    }

    static boolean appendsBatches(String sql) {
        return sql.startsWith("insert into " + SEGMENTS);
    }

    /** A cursor moves outside any listener's transaction. */
    static boolean acknowledgesAlone(Request request) {
        return request.onOwnConnection() && request.has("update " + CURSORS);
    }

    /** The merged run is written, and those that it replaces are still there. */
    static boolean endsMerge(Request request) {
        return request.has("delete from " + STATE) && request.follows(sql -> sql.startsWith("insert into " + STATE));
    }

    long revision() {
        return Long.parseLong(one("select max(revision) from " + SHARDS));
    }

    String position() {
        return one("select max(source_position) from " + SHARDS);
    }

    boolean hasUndeliveredBatches() {
        return exists(SEGMENTS + " left join " + CURSORS + " using (source, subscription)"
                + " where last_sequence >= coalesce(next_sequence, 1)");
    }

    /** Whether an open transaction has written to the table. */
    boolean isBeingWritten(String table) {
        return exists("pg_locks where mode = 'RowExclusiveLock' and relation = '" + table + "'::regclass");
    }

    private boolean exists(String rows) {
        return one("select exists (select from " + rows + ")").equals("t");
    }

    private String one(String sql) {
        return database.query(sql).get(0);
    }
}
