package io.rowcast.spring.internal.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One instance's way to a source's lease, which is a lock of a session in the source's database. So it needs no table, and is
 * free as soon as its holder's process has ended.
 */
public interface LeaseLock {

    /** One that fails when the server stays silent for this long. */
    Session connect(Duration silence) throws SQLException;

    /**
     * Marks a new connection of the holder's, so that its successor ends it, and refuses if there is a successor already.
     * Thread-safe.
     */
    void admit(Connection connection) throws SQLException;

    /** For {@link #admit}. It looks like a lost connection, which everything survives. */
    static SQLException superseded() {
        return new SQLException("another instance holds the lease", "08004");
    }

    /** For one thread. Closing it frees the lease. */
    interface Session extends AutoCloseable {

        /** With the lease it also ends the connections that were admitted for other instances. */
        boolean tryTake() throws SQLException;

        /** For the holder: whether a session has failed to take it, and is still there. This also shows that it is alive. */
        boolean isFollowed() throws SQLException;

        /** Null if the lease is free. */
        @Nullable
        Holder holder() throws SQLException;

        /** Ends that session, which frees the lease soon after. */
        void depose(Holder holder) throws SQLException;

        @Override
        void close() throws SQLException;
    }

    /**
     * The session that has the lease.
     *
     * @param isOwn whether it is this instance's
     * @param silence since its last statement; zero if the server does not tell
     */
    record Holder(long session, @Nullable String address, boolean isOwn, Duration silence) {}
}
