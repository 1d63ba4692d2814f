package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what has happened to the watched tables past their triggers. One thread at a time. */
final class Audit {

    /** Where counting reads the whole table, it takes at most one part in so many of the time. */
    private static final int COUNTING_SHARE = 200;

    private final TriggerDatabase database;
    private final List<Watched> tables;
    private @Nullable String checkedVersion;
    private Deadline nextCount = Deadline.after(Duration.ZERO);

    Audit(TriggerDatabase database, List<Watched> tables) {
        this.database = database;
        this.tables = tables;
    }

    /** How many rows the table had at the last batch, going by its rows and its changes since. */
    static long sealedRows(TriggerDatabase database, SqlSession session, Table table, int id) throws SQLException {
        String sql = "select (select count(*) from " + table.sqlName() + ") - (select coalesce(sum(weight), 0) from "
                + database.own(OwnNames.CHANGES) + " where batch is null and table_id = " + id + ")";
        return session.first(database.uncached(sql), (row, number) -> row.getLong(1))
                .orElseThrow();
    }

    /** Throws a {@link Discontinuity} if a table or its triggers are no longer what they were. */
    void requireShapes(SqlSession snapshot) throws SQLException {
        String version = database.schemaVersion(snapshot);
        if (version != null && version.equals(checkedVersion)) {
            return;
        }
        for (Watched watched : tables) {
            if (!watched.shape().equals(database.shape(snapshot, watched.table(), watched.id()))) {
                throw new Discontinuity(
                        Discontinuity.Kind.KEPT,
                        "table " + watched.table() + " has been altered, dropped or replaced, or has lost a trigger");
            }
        }
        checkedVersion = version;
    }

    /**
     * The tables that have lost or gained rows without a trigger firing. A loss never heals, so a count that is right after
     * the snapshot was right in it.
     *
     * @param later outside any transaction
     * @param counted the rows of each table at the last batch, by its id
     */
    List<Watched> miscounted(SqlSession snapshot, SqlSession later, Map<Integer, Long> counted) throws SQLException {
        boolean quick = database.countsQuickly();
        if (!quick && !nextCount.hasPassed()) {
            return List.of();
        }
        long began = System.nanoTime();
        List<Watched> found = new ArrayList<>();
        for (Watched watched : tables) {
            if ((!quick || differs(later, watched, counted)) && differs(snapshot, watched, counted)) {
                found.add(watched);
            }
        }
        nextCount = Deadline.after(Duration.ofNanos(System.nanoTime() - began).multipliedBy(COUNTING_SHARE));
        return found;
    }

    private boolean differs(SqlSession session, Watched watched, Map<Integer, Long> counted) throws SQLException {
        return sealedRows(database, session, watched.table(), watched.id()) != counted.getOrDefault(watched.id(), 0L);
    }
}
