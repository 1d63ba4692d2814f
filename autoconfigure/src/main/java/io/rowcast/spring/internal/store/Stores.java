package io.rowcast.spring.internal.store;

import javax.sql.DataSource;
import io.rowcast.spring.internal.setup.DirectConnections;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.read.Threads;

/** Finds, creates and opens the store of one source. Holds nothing open itself. */
public final class Stores {

    /**
     * @param source the name of the slot and the publication
     * @param application the application's DataSource
     * @param connections to the application's database, outside its pool
     */
    public Stores(
            StoreSettings settings,
            SetupSettings setup,
            String source,
            DataSource application,
            DirectConnections connections,
            Threads threads) {}

    /**
     * Starts no Hibernate and runs no DDL.
     *
     * @throws StoreException if that cannot be told
     */
    public boolean exists() {
        return false;
    }

    /**
     * Creates or migrates what is missing. The caller closes it.
     *
     * @throws SetupException if somebody has to act first, as when the store is a later release's or lacks its tables
     * @throws StoreException if it cannot be reached
     */
    public Store open() {
        throw new UnsupportedOperationException();
    }
}
