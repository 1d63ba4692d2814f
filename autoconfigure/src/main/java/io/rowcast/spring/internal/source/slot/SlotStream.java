package io.rowcast.spring.internal.source.slot;

import java.sql.SQLException;

/**
 * One way to read the slot, for one run. On a thread of its own it calls {@link SlotRun#streamingOn} and then {@link
 * SlotRun#follow}, and hands what it reads to {@link SlotRun#transactions}.
 */
public interface SlotStream {

    void start() throws SQLException;

    /** May follow a start that failed. The run's connections are cut afterwards. */
    void stop();

    /** Tells the server, from another thread than the reading one, that the slot may forget all up to a position. */
    interface Confirmer {
        void confirm(long position) throws SQLException;
    }

    /** Takes the next message if one comes within about a millisecond, and says whether one did. */
    interface Poll {
        boolean next() throws SQLException, InterruptedException;
    }
}
