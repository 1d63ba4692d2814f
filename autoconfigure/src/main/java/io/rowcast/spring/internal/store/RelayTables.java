package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.store.database.Migrations;
import io.rowcast.spring.internal.store.database.StorePool;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The stream of bytes from the lease's holder to its followers, and their requests. Plain JDBC on one connection, since an
 * instance may have no other use for the store. Each call throws {@code StoreException} as the store's do.
 */
public final class RelayTables implements AutoCloseable {

    private static final int MOST_ROWS = 16;

    private final StorePool pool;
    private final Migrations migrations;
    private final String source;
    private final String relay;
    private final String reader;
    private boolean exist;

    RelayTables(StorePool pool, Migrations migrations, String quotedSchema, String source) {
        this.pool = pool;
        this.migrations = migrations;
        this.source = source;
        this.relay = quotedSchema + ".rowcast_relay";
        this.reader = quotedSchema + ".rowcast_reader";
    }

    /** Where the next row starts. The last row is never removed, so this only grows. */
    public long end() {
        return run(Access.READ, this::end);
    }

    /**
     * Adds a row. It may be called again after a failure, and never adds it twice.
     *
     * @return false if somebody else has written there
     */
    public boolean append(long start, boolean isOpening, byte[] payload) {
        long end = start + payload.length;
        return run(Access.WRITE, session -> {
            if (end(session) != start) {
                return session.returnsRows(
                        "select 1 from " + relay + " where source = ? and start_byte = ? and payload = ?",
                        source,
                        start,
                        payload);
            }
            session.update("insert into " + relay + " values (?, ?, ?, ?, ?)", source, start, end, isOpening, payload);
            return true;
        });
    }

    /** A few of the rows from there on. Unless all are wanted, only openings come with their payloads. */
    public List<Row> read(long from, boolean all) {
        return run(
                Access.READ,
                session -> session.list(
                        "select start_byte, end_byte, opening, "
                                + (all ? "payload" : "case when opening then payload end")
                                + " from " + relay + " where source = ? and start_byte >= ? order by start_byte limit "
                                + (all ? MOST_ROWS : 16 * MOST_ROWS),
                        (row, number) -> new Row(row.getLong(1), row.getLong(2), row.getBoolean(3), row.getBytes(4)),
                        source,
                        from));
    }

    /** Removes the rows that end there or earlier. */
    public void prune(long through) {
        run(
                Access.WRITE,
                session -> session.update(
                        "delete from " + relay + " where source = ? and start_byte < ? and end_byte <= ?",
                        source,
                        through,
                        through));
    }

    /** None while there are no tables. */
    public List<Reader> readers() {
        exist = exist || migrations.isCurrent();
        return !exist
                ? List.of()
                : run(
                        Access.READ,
                        session -> session.list(
                                "select reader, request, wants_rows, outline, read_to, beats from " + reader
                                        + " where source = ?",
                                (row, number) -> new Reader(
                                        row.getLong(1),
                                        row.getLong(2),
                                        row.getBoolean(3),
                                        Objects.requireNonNull(row.getBytes(4)),
                                        row.getLong(5),
                                        row.getLong(6)),
                                source));
    }

    /** Adds or replaces its row. */
    public void put(Reader one) {
        Object[] binds = {one.request, one.wantsRows, one.outline, one.readTo, one.beats, source, one.id};
        pool.statements(connection -> {
            SqlSession session = new SqlSession(connection);
            int found = session.update(
                    "update " + reader + " set request = ?, wants_rows = ?, outline = ?, read_to = ?, beats = ?"
                            + " where source = ? and reader = ?",
                    binds);
            return found > 0
                    ? found
                    : session.update(
                            "insert into " + reader + " (request, wants_rows, outline, read_to, beats, source, reader)"
                                    + " values (?, ?, ?, ?, ?, ?, ?)",
                            binds);
        });
    }

    public void remove(long id) {
        String sql = "delete from " + reader + " where source = ? and reader = ?";
        pool.statements(connection -> new SqlSession(connection).update(sql, source, id));
    }

    /** Gives up the connection until the next call. */
    public void rest() {
        pool.discardIdle();
    }

    /** Also from another thread, to make a call fail. */
    @Override
    public void close() {
        pool.close();
    }

    private long end(SqlSession session) throws SQLException {
        return session.first(
                        "select end_byte from " + relay + " where source = ? order by start_byte desc limit 1",
                        (row, number) -> row.getLong(1),
                        source)
                .orElse(0L);
    }

    private <T> T run(Access access, Step<T> step) {
        return pool.transaction(access, connection -> step.run(new SqlSession(connection)));
    }

    /** It starts where the one before ends. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Row(long start, long end, boolean isOpening, byte @Nullable [] payload) {}

    /**
     * A follower.
     *
     * @param request another for each thing that it asks
     * @param outline the tables that it needs
     * @param beats grows while it lives
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Reader(long id, long request, boolean wantsRows, byte[] outline, long readTo, long beats) {}

    private interface Step<T> {
        T run(SqlSession session) throws SQLException;
    }
}
