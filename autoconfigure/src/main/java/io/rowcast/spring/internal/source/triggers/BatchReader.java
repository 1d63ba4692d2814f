package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads a sealed batch from the change table, as its net changes. A large one is never held whole. */
final class BatchReader {

    private static final int MOST_HELD_ROWS = 10_000;
    private static final long MOST_HELD_BYTES = 8 << 20;

    private final Map<Integer, Watched> tables;
    private final String select;

    BatchReader(TriggerDatabase database, List<Watched> tables) {
        this.tables = tables.stream().collect(Collectors.toUnmodifiableMap(Watched::id, table -> table));
        this.select = "select table_id, weight, image, row_key from " + database.own(OwnNames.CHANGES)
                + " where batch = ? order by ";
    }

    void send(SqlSession session, long batch, Netting.Out out) throws SQLException, InterruptedException {
        if (!sendIfSmall(session, batch, out)) {
            sendByKey(session, batch, true, out);
            sendByKey(session, batch, false, out);
        }
    }

    private boolean sendIfSmall(SqlSession session, long batch, Netting.Out out)
            throws SQLException, InterruptedException {
        Netting netting = new Netting();
        List<Table> truncated = new ArrayList<>();
        try (PreparedStatement query = session.prepare(select + "batch, id limit " + (MOST_HELD_ROWS + 1), batch);
                ResultSet rows = query.executeQuery()) {
            long bytes = 0;
            for (int count = 1; rows.next(); count++) {
                bytes += add(rows, netting, truncated);
                if (count > MOST_HELD_ROWS || bytes > MOST_HELD_BYTES) {
                    return false;
                }
            }
        }
        sendRemovals(netting, truncated, out);
        netting.sendOthers(out);
        return true;
    }

    /** The database sorts, on disk if need be, so that one key at a time is held. */
    private void sendByKey(SqlSession session, long batch, boolean removals, Netting.Out out)
            throws SQLException, InterruptedException {
        try (PreparedStatement query = session.prepare(select + "table_id, row_key, id", batch);
                ResultSet rows = query.executeQuery()) {
            for (boolean more = rows.next(); more; ) {
                Netting netting = new Netting();
                List<Table> truncated = new ArrayList<>();
                byte[] key = rows.getBytes(4);
                do {
                    add(rows, netting, truncated);
                    more = rows.next();
                } while (more && Arrays.equals(key, rows.getBytes(4)));
                if (removals) {
                    sendRemovals(netting, truncated, out);
                } else {
                    netting.sendOthers(out);
                }
            }
        }
    }

    /** Returns the size of the row. One of a table that is no longer watched under its id is passed over. */
    private int add(ResultSet row, Netting netting, List<Table> truncated) throws SQLException {
        Watched watched = tables.get(row.getInt(1));
        if (watched == null) {
            return 0;
        }
        int weight = row.getInt(2);
        byte[] image = row.getBytes(3);
        if (weight == Sealing.TRUNCATION) {
            truncated.add(watched.table());
        } else {
            netting.add(watched, watched.images().cells(image), weight);
        }
        return image.length;
    }

    private static void sendRemovals(Netting netting, List<Table> truncated, Netting.Out out)
            throws InterruptedException {
        for (Table table : truncated) {
            out.send(table.truncate());
        }
        netting.sendDeletes(out);
    }
}
