package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out whether the slot can still send every transaction after a bookmark, and if not, why. */
final class Continuity {

    private final DirectConnections connections;
    private final SqlSession session;
    private final ReplicationSlot slot;

    Continuity(DirectConnections connections, SqlSession session, ReplicationSlot slot) {
        this.connections = connections;
        this.session = session;
        this.slot = slot;
    }

    /**
     * The deepest cause first: another database has no slot either.
     *
     * @param bookmark null if no position is kept but the slot's own
     * @param state of the slot, read before the bookmark was; null if there is no slot
     */
    Optional<Discontinuity> after(@Nullable Bookmark bookmark, ReplicationSlot.@Nullable State state)
            throws SQLException {
        SourceIdentity present = SourceIdentity.read(session, slot.name());
        if (bookmark != null) {
            String foreign = otherHistory(bookmark, present);
            if (foreign != null) {
                return lost(foreign);
            }
            if (state == null) {
                return lost("replication slot " + slot.name() + " no longer exists");
            }
        }
        if (state == null) {
            return Optional.empty();
        }
        if (state.invalidated()) {
            return lost("replication slot " + slot.name() + " has been invalidated, usually because it kept more log"
                    + " than max_slot_wal_keep_size allows");
        }
        if (present.publication() == 0
                || (bookmark != null
                        && SourceIdentity.parse(bookmark.sourceIdentity()).publication() != present.publication())) {
            return lost("publication " + slot.name() + " has been dropped, and a slot cannot read a later one");
        }
        if (bookmark != null && Positions.isAfter(state.confirmed(), bookmark.position())) {
            return Optional.of(new Discontinuity(
                    Discontinuity.Kind.PASSED,
                    "replication slot " + slot.name() + " is at " + state.confirmed() + ", past Rowcast's position "
                            + bookmark.position() + ". The slot has been moved or made anew, or the store restored"));
        }
        return Optional.empty();
    }

    /** Whether the server has yet to write that far. */
    boolean isBeyondLog(Bookmark bookmark) throws SQLException {
        return session.returnsRows("select 1 where ?::pg_lsn > pg_current_wal_lsn()", bookmark.position());
    }

    private @Nullable String otherHistory(Bookmark bookmark, SourceIdentity present) throws SQLException {
        SourceIdentity then = SourceIdentity.parse(bookmark.sourceIdentity());
        if (!then.system().equals(present.system())) {
            return "this is another PostgreSQL server: its system identifier is " + present.system()
                    + ", and Rowcast's position is from " + then.system();
        }
        if (then.database() != present.database()) {
            return "this is another database: its oid is " + present.database() + ", and Rowcast's position is from "
                    + then.database();
        }
        if (then.timeline() != present.timeline() && !descends(present.timeline(), then.timeline(), bookmark)) {
            return "the server is on timeline " + present.timeline() + ", whose history does not include Rowcast's"
                    + " position " + bookmark.position() + " on timeline " + then.timeline()
                    + ". It has been restored, or a standby that lagged has taken over";
        }
        return isBeyondLog(bookmark)
                ? "the server's log ends before Rowcast's position " + bookmark.position()
                        + ", so the database has been restored to an earlier state"
                : null;
    }

    /** Each line of a history names an ancestor, and the position at which it was left. */
    private boolean descends(long timeline, long ancestor, Bookmark bookmark) throws SQLException {
        if (timeline < ancestor) {
            return false;
        }
        try (Connection replication = connections.openForReplication();
                Statement statement = replication.createStatement();
                ResultSet history = statement.executeQuery("TIMELINE_HISTORY " + timeline)) {
            return history.next()
                    && history.getString(2)
                            .lines()
                            .map(line -> line.strip().split("\\s+", -1))
                            .anyMatch(fields -> fields.length > 1
                                    && fields[0].equals(Long.toString(ancestor))
                                    && !Positions.isAfter(bookmark.position(), fields[1]));
        }
    }

    private static Optional<Discontinuity> lost(String cause) {
        return Optional.of(new Discontinuity(Discontinuity.Kind.LOST, cause));
    }
}
