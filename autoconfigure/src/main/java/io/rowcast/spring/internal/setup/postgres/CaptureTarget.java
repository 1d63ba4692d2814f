package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A database that is ready to stream.
 *
 * @param slot whose name is also the publication's
 * @param tables the watched tables, each with its state at the start
 * @param partialOldRows those of them that have been left without a full replica identity
 */
public record CaptureTarget(
        DirectConnections connections,
        String database,
        Catalog catalog,
        ReplicationSlot slot,
        Map<Table, TableState> tables,
        Map<Table, TableIdentity> tableIdentities,
        Set<Table> partialOldRows,
        SchemaWatch schema,
        Origin origin) {

    /**
     * Throws a {@link Discontinuity} unless the slot can still send all that follows this position.
     *
     * @return the slot's own position, which is not after that one
     */
    public long requireContinuity(SqlSession session, long position) throws SQLException {
        String identity = origin.bookmark().sourceIdentity();
        ReplicationSlot.State state = slot.read(session);
        Optional<Discontinuity> gap = new Continuity(connections, session, slot)
                .after(new Bookmark(Positions.text(position), identity), state);
        if (gap.isPresent()) {
            throw gap.get();
        }
        // Later positions must not be stored as belonging to the old timeline.
        if (!SourceIdentity.read(session, slot.name()).text().equals(identity)) {
            throw new Discontinuity(Discontinuity.Kind.KEPT, "the server has moved to a new timeline");
        }
        requireSameTables(session);
        return Positions.parse(Objects.requireNonNull(state).confirmed());
    }

    /** A table that was only renamed is left to the {@link SchemaWatch}. */
    private void requireSameTables(SqlSession session) throws SQLException {
        Map<Table, TableIdentity> present = TableIdentity.read(session, slot.name(), tables.keySet());
        for (Map.Entry<Table, TableIdentity> table : tableIdentities.entrySet()) {
            TableIdentity then = table.getValue();
            TableIdentity now = present.get(table.getKey());
            if (now != null && !now.equals(then)) {
                throw new Discontinuity(Discontinuity.Kind.KEPT, now.lossSince(then, table.getKey()));
            }
            if (now == null && !session.returnsRows("select 1 from pg_class where oid = ?::oid", then.oid())) {
                throw new Discontinuity(Discontinuity.Kind.KEPT, "table " + table.getKey() + " has been dropped");
            }
        }
    }
}
