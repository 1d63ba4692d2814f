package io.rowcast.spring.internal.setup;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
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
        Map<Table, String> tableIdentities,
        Set<Table> partialOldRows,
        Origin origin) {

    /** The watched tables that no longer exist, whether or not another has taken the name. Takes no lock on them. */
    public List<Table> droppedTables(SqlSession session) throws SQLException {
        long[] oids = tables.values().stream().mapToLong(TableState::oid).toArray();
        List<Long> existing = session.list(
                "select oid::bigint from pg_class where oid = any (?::oid[])", (row, number) -> row.getLong(1), oids);
        return tables.entrySet().stream()
                .filter(table -> !existing.contains(table.getValue().oid()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
