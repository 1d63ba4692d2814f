package io.rowcast.spring.internal.source.triggers;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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

    /** How many rows a table had at the last batch, going by its rows and its changes since. */
    static long sealedRows(TriggerDatabase database, SqlSession snapshot, Watched watched) throws SQLException {
        return count(database, snapshot, watched.table().sqlName())
                - unsealed(database, snapshot)
                        .getOrDefault(watched.id(), Unsealed.NONE)
                        .net();
    }

    /**
     * The tables whose rows do not add up in a way that {@link #miscounted} overlooks, since no truncation explains it.
     *
     * @param counted the rows of each table at the last batch, by its id
     */
    List<Watched> torn(SqlSession snapshot, Map<Integer, Long> counted) throws SQLException {
        if (!database.truncatesUnseen()) {
            return List.of();
        }
        Map<Integer, Unsealed> unsealed = unsealed(database, snapshot);
        List<Watched> found = new ArrayList<>();
        for (Watched watched : tables) {
            Unsealed since = unsealed.getOrDefault(watched.id(), Unsealed.NONE);
            long rows = count(database, snapshot, watched.table().sqlName());
            if (rows > since.added() && rows != counted.getOrDefault(watched.id(), 0L) + since.net()) {
                found.add(watched);
            }
        }
        return found;
    }

    /** Throws a {@link Discontinuity} if a table or its triggers are no longer what they were. */
    void requireShapes(SqlSession snapshot) throws SQLException {
        String version = database.schemaVersion(snapshot);
        if (version != null && version.equals(checkedVersion)) {
            return;
        }
        for (Watched watched : tables) {
            if (!watched.shape().equals(database.shape(snapshot, watched.table(), watched.id()))) {
                throw Discontinuity.altered(
                        "table " + watched.table() + " has been altered, dropped or replaced, or has lost a trigger");
            }
        }
        checkedVersion = version;
    }

    /**
     * The tables that have lost or gained rows without a trigger firing.
     *
     * @param counted the rows of each table at the last batch, by its id
     */
    List<Watched> miscounted(SqlSession snapshot, Map<Integer, Long> counted) throws SQLException {
        boolean truncations = database.truncatesUnseen();
        if (!truncations && !nextCount.hasPassed()) {
            return List.of();
        }
        long began = System.nanoTime();
        Map<Integer, Unsealed> unsealed = unsealed(database, snapshot);
        List<Watched> found = new ArrayList<>();
        for (Watched watched : tables) {
            Unsealed since = unsealed.getOrDefault(watched.id(), Unsealed.NONE);
            String table = watched.table().sqlName();
            // After a truncation there are only rows that have been added since, so one more than those rules it out.
            long rows = count(
                    database,
                    snapshot,
                    truncations ? "(select 1 as one from " + table + " limit " + (since.added() + 1) + ") t" : table);
            if ((!truncations || rows <= since.added())
                    && rows != counted.getOrDefault(watched.id(), 0L) + since.net()) {
                found.add(watched);
            }
        }
        nextCount = Deadline.after(Duration.ofNanos(System.nanoTime() - began).multipliedBy(COUNTING_SHARE));
        return found;
    }

    private static long count(TriggerDatabase database, SqlSession snapshot, String from) throws SQLException {
        return snapshot.first(database.uncached("select count(*) from " + from), (row, number) -> row.getLong(1))
                .orElseThrow();
    }

    private static Map<Integer, Unsealed> unsealed(TriggerDatabase database, SqlSession snapshot) throws SQLException {
        String sql = "select table_id, sum(weight), count(nullif(weight, -1)) from " + database.own(OwnNames.CHANGES)
                + " where batch is null group by table_id";
        return snapshot
                .list(
                        database.uncached(sql),
                        (row, number) -> Map.entry(row.getInt(1), new Unsealed(row.getLong(2), row.getLong(3))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** What one table's changes since the last batch add up to, and how many rows they have added. */
    private record Unsealed(long net, long added) {
        static final Unsealed NONE = new Unsealed(0, 0);
    }
}
