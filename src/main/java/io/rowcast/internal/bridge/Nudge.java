package io.rowcast.internal.bridge;

import java.sql.SQLException;

/** Lets a read be placed on a MySQL whose commits never pause. */
@FunctionalInterface
public interface Nudge {

    /**
     * Commits a write on another connection, such as to a table that nobody watches. The engine must then be given a commit at
     * or after it. Any number of threads may call at once.
     */
    void commit() throws SQLException;
}
