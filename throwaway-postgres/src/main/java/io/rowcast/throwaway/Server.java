package io.rowcast.throwaway;

import java.io.IOException;

/** A running PostgreSQL. */
interface Server {

    /** Also deletes its files. */
    void stop() throws IOException;

    default void whileStopped(ThrowawayPostgres.Outage outage) throws IOException {
        throw new IOException("Only an installed PostgreSQL can be restarted");
    }

    default void restartAtTransaction(long id) throws IOException {
        throw new IOException("Only an installed PostgreSQL can skip transaction ids");
    }

    default void crash() throws IOException {
        throw new IOException("Only an installed PostgreSQL can be crashed");
    }
}
