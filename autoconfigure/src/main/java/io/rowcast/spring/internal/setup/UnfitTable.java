package io.rowcast.spring.internal.setup;

import io.rowcast.engine.Table;
import java.sql.SQLException;

/**
 * A table for whose sake alone a start is refused, so that a restart can go on without it.
 *
 * @param mended tells whether the cause has gone, as far as the table's columns and key would not show that. On any thread
 */
public record UnfitTable(Table table, String reason, Check mended) {

    /** Asks the database. */
    public interface Check {
        boolean passes() throws SQLException;
    }
}
