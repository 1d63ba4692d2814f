package io.rowcast.spring.internal.source;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Discontinuity;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One start's work on the database. Its steps come in the order of these methods, on one thread. */
public interface SourceSetup {

    /** At any time. */
    Connections connections();

    /** At any time. */
    default Role role() {
        return Role.SOLE;
    }

    /** Waits for another instance to stop. Comes before the store is read, which that instance may still move. */
    SourceDatabase claim(Catalog catalog) throws SQLException, InterruptedException;

    /** In place of {@link #prepare}, when {@linkplain SourceKind#hasLeftovers leftovers} turn out to serve nobody. */
    void nothingToWatch() throws SQLException;

    /**
     * Once it has returned, each row of these tables is either visible to a snapshot or will be sent. It logs a gap.
     *
     * @param tables those of the needs, and those that are configured; at least one
     * @param knownGap why changes are lost, if that is known already
     */
    PreparedSource prepare(Catalog catalog, Set<Table> tables, TableNeeds needs, @Nullable String knownGap)
            throws SQLException, InterruptedException;

    /** Follows the store's commit of what {@link #prepare} found. */
    default void finish() throws SQLException {}

    /** As {@link PreparedSource#newSource}, for what {@link #prepare} has returned. */
    default ChangeSource newSource(PreparedSource prepared, TransactionSink sink, Consumer<Discontinuity> broken) {
        return prepared.newSource(sink, broken);
    }

    /** The start is over, or is to fail. Also from another thread, and more than once. */
    void endWaits();

    /**
     * The last call, after any step. Subscribers have stopped, and the change source is closed.
     *
     * @param started false if the start has failed
     * @param resumed whether a later start may want to go on from here, as when a store holds a position
     */
    void release(boolean started, boolean resumed);
}
