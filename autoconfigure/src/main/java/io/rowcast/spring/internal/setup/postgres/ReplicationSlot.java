package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SlotReader;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The replication slot, which keeps the log that has not been released and so is the position of capture. */
public final class ReplicationSlot {

    private static final Log LOG = LogFactory.getLog(ReplicationSlot.class);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

    /** The name of a session's temporary slot, as SQL. */
    private static final String DRAFT = "('rowcast_draft_' || pg_backend_pid())::name";

    private static final String UNDEFINED_FILE = "58P01";

    private final String name;
    private final String plugin;

    ReplicationSlot(String name, SlotReader reader) {
        this.name = name;
        this.plugin = reader.plugin();
    }

    public String name() {
        return name;
    }

    /** Waits for this process's stream to end, then moves the slot to the position unless it is there already. */
    public void settleAt(SqlSession session, long position, Deadline deadline)
            throws SQLException, InterruptedException {
        if (awaitInactive(session, deadline).isEmpty()) {
            String lsn = Positions.text(position);
            session.execute("set statement_timeout = " + deadline.remainingMillis());
            session.texts(
                    "select pg_replication_slot_advance(slot_name, ?::pg_lsn) from pg_replication_slots"
                            + " where slot_name = ? and confirmed_flush_lsn < ?::pg_lsn",
                    lsn,
                    name,
                    lsn);
        }
    }

    /**
     * A slot moves only past transactions that it has sent. So when the server's log has grown, this commits an empty one
     * with a logical message. It writes nothing on an idle server, and does not wait for a standby.
     */
    public void pullAlong(SqlSession session, String prefix) throws SQLException {
        session.texts("""
                select set_config('synchronous_commit', 'local', true), pg_logical_emit_message(true, ?, '')
                from pg_replication_slots
                where slot_name = ? and pg_wal_lsn_diff(pg_current_wal_lsn(), restart_lsn) > 1024 * 1024""", prefix, name);
    }

    /** The failure for a start that found another process reading the slot. */
    public SetupException inUse(String reader, @Nullable Throwable cause) {
        return new SetupException(
                "Replication slot " + name + " is in use by " + reader + ". A slot has one reader at a time.",
                "Stop that reader first, or give this application its own rowcast.source.name, which is also the first"
                        + " step in taking over from Debezium. Instances can share a"
                        + " slot only if their store is not in H2 or SQLite.",
                cause);
    }

    /** Null if there is no such slot. Fails if there is one that belongs to something else. */
    @Nullable
    State read(SqlSession session) throws SQLException {
        return session.first("""
                        select coalesce(plugin, 'physical replication') as plugin, database,
                               database = current_database() as here, coalesce(confirmed_flush_lsn, '0/0') as confirmed,
                               wal_status = 'lost' or to_jsonb(s) ->> 'invalidation_reason' is not null as invalidated
                        from pg_replication_slots s where slot_name = ?""", (row, number) -> state(row), name).orElse(null);
    }

    private State state(ResultSet row) throws SQLException {
        String found = row.getString("plugin");
        if (!found.equals(plugin)) {
            String fault = "was made for " + found + ", and Rowcast needs " + plugin;
            boolean switched = Stream.of(SlotReader.values())
                    .anyMatch(reader -> reader.plugin().equals(found));
            throw switched && row.getBoolean("here") ? ofOtherType(fault) : foreign(fault);
        }
        if (!row.getBoolean("here")) {
            throw foreign("belongs to database " + row.getString("database"));
        }
        return new State(row.getString("confirmed"), row.getBoolean("invalidated"));
    }

    void requireInactive(SqlSession session, Deadline deadline) throws SQLException, InterruptedException {
        if (awaitInactive(session, Deadline.after(Duration.ZERO)).isPresent()) {
            LOG.info("Waiting for another process to give up replication slot " + name);
        }
        Optional<String> reader = awaitInactive(session, deadline);
        if (reader.isPresent()) {
            throw inUse("PostgreSQL process " + reader.get(), null);
        }
    }

    void requireRoom(SqlSession session) throws SQLException {
        List<String> limit = session.texts("select setting from pg_settings where name = 'max_replication_slots'"
                + " and setting::int <= (select count(*) from pg_replication_slots)");
        if (!limit.isEmpty()) {
            throw new SetupException(
                    "Rowcast needs a replication slot, and all that max_replication_slots = " + limit.get(0)
                            + " allows are taken.",
                    "Drop a slot that nothing reads (see pg_replication_slots), or raise max_replication_slots and"
                            + " restart PostgreSQL.");
        }
    }

    /**
     * Waits for all open writing transactions on the server, but holds none of them up.
     *
     * @param draft whether to make it under another name, and only for this session until {@link #adoptDraft}
     * @return where it starts
     */
    String create(SqlSession session, boolean draft) throws SQLException {
        String sql = "select lsn from pg_create_logical_replication_slot(";
        try {
            return draft
                    ? session.texts(sql + DRAFT + ", ?, true)", plugin).get(0)
                    : session.texts(sql + "?, ?)", name, plugin).get(0);
        } catch (SQLException e) {
            if (UNDEFINED_FILE.equals(e.getSQLState())) {
                throw new SetupException(
                        "The PostgreSQL server does not have the output plugin " + plugin + ".",
                        "Install it there, or set rowcast.source.type=pgoutput, whose plugin is built in.",
                        e);
            }
            if (String.valueOf(e.getMessage()).contains("output_plugin_libraries")) {
                throw new SetupException(
                        "The PostgreSQL server does not allow the output plugin " + plugin + ".",
                        "Have its administrator add it to output_plugin_libraries, or choose another rowcast.source.type.",
                        e);
            }
            throw e;
        }
    }

    void adoptDraft(SqlSession session) throws SQLException {
        requireRoom(session);
        session.texts("select pg_copy_logical_replication_slot(" + DRAFT + ", ?, false)", name);
    }

    /** Fails if it is being read. */
    void drop(SqlSession session) throws SQLException {
        session.texts("select pg_drop_replication_slot(?)", name);
    }

    void dropIfInactive(SqlSession session) throws SQLException {
        session.texts(
                "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = ? and not active",
                name);
    }

    /** The process that still reads it at the deadline. */
    private Optional<String> awaitInactive(SqlSession session, Deadline deadline)
            throws SQLException, InterruptedException {
        List<String> readers;
        do {
            readers = session.texts("select active_pid from pg_replication_slots where slot_name = ? and active", name);
        } while (!readers.isEmpty() && deadline.pause(POLL_INTERVAL));
        return readers.stream().findFirst();
    }

    /** A copy keeps the slot's position. The name has no character that needs quoting. */
    private SetupException ofOtherType(String fault) {
        return SetupException.withSql(
                "Replication slot " + name + " " + fault + " for this rowcast.source.type.",
                "If something else uses the slot, choose another rowcast.source.name. To go on from its position with "
                        + plugin + ", run this, which needs one free slot:",
                List.of(
                        "SELECT pg_copy_logical_replication_slot('" + name + "', 'rowcast_switch', false, '" + plugin
                                + "')",
                        "SELECT pg_drop_replication_slot('" + name + "')",
                        "SELECT pg_copy_logical_replication_slot('rowcast_switch', '" + name + "')",
                        "SELECT pg_drop_replication_slot('rowcast_switch')"));
    }

    private SetupException foreign(String fault) {
        return new SetupException(
                "Replication slot " + name + " " + fault + ".",
                "Choose another rowcast.source.name, or drop that slot if nothing needs it.");
    }

    /** @param confirmed the position after which it sends */
    record State(String confirmed, boolean invalidated) {}
}
