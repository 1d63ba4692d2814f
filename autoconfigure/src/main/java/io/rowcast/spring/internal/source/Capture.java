package io.rowcast.spring.internal.source;

import io.rowcast.engine.Table;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the source will deliver. Thread-safe. */
public interface Capture {
    /** The watched tables. */
    Set<Table> tables();

    /** Those of them whose changes carry only the key of the old row. */
    Set<Table> partialOldRows();

    /** Those of these whose key in the log is not the primary key, so that a change may not say which row it is of. */
    Set<Table> withoutOldKeys();

    /**
     * To be stored with each position and handed back in {@link TableNeeds#stored}. Only set-up can compare two: it changes
     * without a gap when a standby takes over with the slot.
     */
    String sourceIdentity();

    /**
     * Changes when a watched table is dropped and created again, or leaves the publication for a while. State that was
     * stored under another identity has a gap.
     */
    String tableIdentity(Table table);

    /** The sink gets every transaction that ends after this, and no other. Without a gap it is the stored position, if any. */
    String startPosition();

    /**
     * What else the source needs to go on from any position that it has delivered; null if nothing. It is stored with the
     * position, and handed back in {@link TableNeeds#notes}. It wraps a whole array, and is the same object while it does not change.
     */
    default @Nullable ByteBuffer notes() {
        return null;
    }

    /** False if this start made the slot. */
    boolean slotExisted();

    /**
     * Why changes before the start position are lost; null if none are. It has been logged. Before {@link
     * Subscribers#start} returns, a store must commit its resets with the start position, which may be lower than its own,
     * and the source's identity. Until then each start finds a gap again.
     */
    @Nullable
    String gap();

    /**
     * Has capture and subscribers stopped and started again on another thread, with retries. Does not block, and does
     * nothing once this start has been stopped.
     *
     * @param reason for the log
     */
    void restart(String reason);

    /** Commits a transaction that changes no row, so that the sink is sure to get a commit that is later than now. */
    void nudge() throws SQLException;

    default Role role() {
        return Role.SOLE;
    }
}
