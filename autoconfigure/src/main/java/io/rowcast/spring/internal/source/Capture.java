package io.rowcast.spring.internal.source;

import io.rowcast.engine.Table;
import java.sql.SQLException;
import java.util.Set;

/** What the source will deliver. Thread-safe. */
public interface Capture {
    /** The watched tables. */
    Set<Table> tables();

    /** Those of them whose changes carry only the key of the old row. */
    Set<Table> partialOldRows();

    /** Commits a transaction that changes no row, so that the sink is sure to get a commit that is later than now. */
    void nudge() throws SQLException;
}
