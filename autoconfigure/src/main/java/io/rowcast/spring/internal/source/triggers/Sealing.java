package io.rowcast.spring.internal.source.triggers;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes one batch, in the writer's open transaction, from what a snapshot on another connection shows. */
record Sealing(TriggerDatabase database, SqlSession snapshot, SqlSession writer, long batch) {

    /** Of a row that stands for a truncation. An added row has 1, and a removed one -1. */
    static final int TRUNCATION = 0;

    /**
     * Numbers the changes that have no batch yet.
     *
     * @param counted the rows of each table at the batch before, by its id
     * @param miscounted those whose changes do not add up to their rows
     * @return the rows of each table at this batch
     */
    Map<Integer, Long> write(Map<Integer, Long> counted, List<Watched> miscounted) throws SQLException {
        Map<Integer, Long> after = new HashMap<>(counted);
        number(after);
        for (Watched watched : miscounted) {
            after.put(watched.id(), replace(watched));
        }
        for (Map.Entry<Integer, Long> table : after.entrySet()) {
            if (!table.getValue().equals(counted.get(table.getKey()))) {
                writer.update(
                        "update " + database.own(OwnNames.TABLES) + " set row_total = ? where id = ?",
                        table.getValue(),
                        table.getKey());
            }
        }
        return after;
    }

    /** Only by the ids that the snapshot shows: one between them may belong to a transaction that commits later. */
    private void number(Map<Integer, Long> counts) throws SQLException {
        try (PreparedStatement unsealed = snapshot.prepare(database.uncached(
                        "select id, table_id, weight from " + changes() + " where batch is null order by batch, id"));
                ResultSet rows = unsealed.executeQuery()) {
            long first = 0;
            long last = -1;
            while (rows.next()) {
                long id = rows.getLong(1);
                long weight = rows.getLong(3);
                counts.computeIfPresent(rows.getInt(2), (table, count) -> count + weight);
                if (id != last + 1) {
                    number(first, last);
                    first = id;
                }
                last = id;
            }
            number(first, last);
        }
    }

    private void number(long first, long last) throws SQLException {
        if (first <= last) {
            writer.update("update " + changes() + " set batch = ? where id between ? and ?", batch, first, last);
        }
    }

    /** Puts a truncation and all of the table's rows in the place of its changes, and returns how many those are. */
    private long replace(Watched watched) throws SQLException {
        writer.update("delete from " + changes() + " where batch = ? and table_id = ?", batch, watched.id());
        String insert =
                "insert into " + changes() + " (batch, table_id, weight, row_key, image) values (?, ?, ?, ?, ?)";
        writer.update(insert, batch, watched.id(), TRUNCATION, new byte[1], new byte[1]);
        long count = 0;
        try (PreparedStatement all =
                        snapshot.prepare(database.uncached(watched.images().selectAll()));
                ResultSet rows = all.executeQuery()) {
            for (; rows.next(); count++) {
                RowImages.Written row = watched.images().write(rows);
                writer.update(insert, batch, watched.id(), 1, row.key(), row.image());
            }
        }
        return count;
    }

    private String changes() {
        return database.own(OwnNames.CHANGES);
    }
}
