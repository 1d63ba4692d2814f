package io.rowcast.spring.internal.setup;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** The replication slot, which keeps the log that has not been released and so is the position of capture. */
public final class ReplicationSlot {

    private static final Log LOG = LogFactory.getLog(ReplicationSlot.class);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

    private final String name;

    ReplicationSlot(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** Waits for this process's stream to end, then moves the slot to the position unless it is there already. */
    public void settleAt(SqlSession session, long position, Deadline deadline)
            throws SQLException, InterruptedException {
        if (awaitInactive(session, deadline).isEmpty()) {
            String lsn = LogSequenceNumber.valueOf(position).asString();
            session.execute("set statement_timeout = " + deadline.remainingMillis());
            session.texts(
                    "select pg_replication_slot_advance(slot_name, ?::pg_lsn) from pg_replication_slots"
                            + " where slot_name = ? and confirmed_flush_lsn < ?::pg_lsn",
                    lsn,
                    name,
                    lsn);
        }
    }

    /** The failure for a start that found another process reading the slot. */
    public SetupException inUse(String reader, @Nullable Throwable cause) {
        return new SetupException(
                "Replication slot " + name + " is in use by " + reader + ". A slot has one reader at a time.",
                "Stop the other instance first. If it is another application, give this one its own"
                        + " rowcast.source.name; if it is a second instance, set rowcast.enabled=false on it.",
                cause);
    }

    /** Before a reconnection, which must never start afresh from a later position. */
    public void requireUsable(SqlSession session) throws SQLException {
        if (!existsUsable(session)) {
            throw new SetupException(
                    "Replication slot " + name + " no longer exists. Changes since its position cannot be delivered.",
                    "Bring whatever depends on those changes up to date, then restart the application.");
        }
    }

    /** Whether it exists. Fails if it does but cannot serve this database. */
    boolean existsUsable(SqlSession session) throws SQLException {
        Optional<State> found = session.first("""
                select coalesce(plugin, 'physical replication') as plugin, database,
                       database = current_database() as here,
                       wal_status = 'lost' or to_jsonb(s) ->> 'invalidation_reason' is not null as lost
                from pg_replication_slots s where slot_name = ?""", (row, number) -> State.of(row), name);
        if (found.isEmpty()) {
            return false;
        }
        State state = found.get();
        if (!state.plugin().equals("pgoutput")) {
            throw foreign("was made for " + state.plugin() + ", and Rowcast needs pgoutput");
        }
        if (!state.here()) {
            throw foreign("belongs to database " + state.database());
        }
        if (state.lost()) {
            throw gap("has been invalidated: PostgreSQL removed log that had not been read, usually because of"
                    + " max_slot_wal_keep_size");
        }
        return true;
    }

    String confirmed(SqlSession session) throws SQLException {
        return session.texts("select confirmed_flush_lsn from pg_replication_slots where slot_name = ?", name)
                .get(0);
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

    /** Waits for all open writing transactions on the server, but holds none of them up. */
    void create(SqlSession session) throws SQLException {
        session.texts("select pg_create_logical_replication_slot(?, 'pgoutput')", name);
    }

    void dropIfInactive(SqlSession session) throws SQLException {
        session.texts(
                "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = ? and not active",
                name);
    }

    /** The failure for a slot that can no longer deliver every change since its position. */
    SetupException gap(String fault) {
        return SetupException.withSql(
                "Replication slot " + name + " " + fault + ". Changes since its position cannot be delivered.",
                "Bring whatever depends on those changes up to date. Then drop the slot, so that the next start"
                        + " captures from that moment on:",
                List.of("SELECT pg_drop_replication_slot('" + name + "')"));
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

    private SetupException foreign(String fault) {
        return new SetupException(
                "Replication slot " + name + " " + fault + ".",
                "Choose another rowcast.source.name, or drop that slot if nothing needs it.");
    }

    private record State(String plugin, @Nullable String database, boolean here, boolean lost) {

        static State of(ResultSet row) throws SQLException {
            return new State(
                    row.getString("plugin"), row.getString("database"), row.getBoolean("here"), row.getBoolean("lost"));
        }
    }
}
