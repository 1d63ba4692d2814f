package io.rowcast.spring.internal.source;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.OldRowNeeds;
import java.sql.SQLException;
import java.util.Set;

/** One start's work on a database whose log another instance reads. Its steps come in the order of these methods. */
public interface GuestSetup {

    /** At any time. */
    Connections connections();

    SourceDatabase describe(Catalog catalog) throws SQLException;

    /**
     * Makes the tables fit to be captured, or refuses as the reader of the log would. So a release that asks for too much
     * fails its own start.
     *
     * @return those whose changes will carry only the key of the old row
     */
    Set<Table> offer(Set<Table> tables, OldRowNeeds oldRows) throws SQLException, InterruptedException;

    /** As {@link Capture#nudge}. Thread-safe. */
    void nudge() throws SQLException;

    /** The start is over, or is to fail. Also from another thread, and more than once. */
    default void endWaits() {}

    void close();
}
