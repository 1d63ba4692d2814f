package io.rowcast.engine;

import java.sql.Connection;
import java.sql.SQLException;

/** Places a read among the transactions of a source, where the database itself cannot say which of them the read sees. */
@FunctionalInterface
public interface Fencing {

    /**
     * Starts the read's snapshot, and leaves its transaction open. Any number of threads may call at once.
     *
     * @param connection without auto-commit, at an isolation level that gives all its statements one snapshot
     */
    Fence take(Connection connection) throws SQLException;
}
