package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.OldRowNeeds;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SlotReader;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One start's work on the database. It checks everything before it changes anything. */
public final class PostgresSetup implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(PostgresSetup.class);

    /** The advisory lock under which one instance at a time sets up a database: "rowcast" in ASCII. */
    private static final long SETUP_LOCK = 0x726f7763617374L;

    /** Lock not available, statement timed out, and deadlock detected. */
    private static final Set<String> BLOCKED = Set.of("55P03", "57014", "40P01");

    /** Lets the writers that queued behind an attempt through before the next. */
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);

    private static final String TRY_LATER =
            "End those transactions, or start when the database is quieter, or raise rowcast.source.setup-timeout.";

    private final DirectConnections connections;
    private final ReplicationSlot slot;
    private final SetupSettings settings;

    private volatile @Nullable SqlSession held;
    private volatile boolean closed;
    private ReplicationSlot.@Nullable State slotAtFirst;
    private boolean slotIsNew;
    private boolean slotIsDraft;

    public PostgresSetup(DirectConnections connections, String name, SetupSettings settings) {
        this.connections = connections;
        this.slot = new ReplicationSlot(name, settings.reader());
        this.settings = settings;
    }

    /** Where it is true, {@link #prepare} refuses a table or a publication that would leave one out. */
    public boolean publishesGeneratedColumns() throws SQLException {
        try (SqlSession session = connections.session()) {
            return Server.read(session).publishesGeneratedColumns();
        }
    }

    /** Waits for another instance to stop. Comes before the store is read, which that instance may still move. */
    public void awaitSlot() throws SQLException, InterruptedException {
        SqlSession session = open();
        Server.read(session).requireLogicalDecoding();
        if (settings.reader() == SlotReader.WAL2JSON
                && session.returnsRows("select 1 where getdatabaseencoding() <> 'UTF8'")) {
            throw new SetupException(
                    "The database's encoding is not UTF8, and wal2json does not convert its text.",
                    "Set rowcast.source.type=pgoutput.");
        }
        if (slot.read(session) != null) {
            slot.requireInactive(session, Deadline.after(settings.timeout()));
        }
        slotAtFirst = slot.read(session);
    }

    /**
     * Follows {@link #awaitSlot}. Once it has returned, each row of these tables is either visible to a snapshot or will be
     * sent by the slot. After a gap the slot is a new one.
     *
     * @param stored where the store stands, if there is one
     * @param knownGap why changes are lost, if that is known already
     */
    public CaptureTarget prepare(
            Catalog catalog,
            Set<Table> tables,
            OldRowNeeds oldRows,
            @Nullable Bookmark stored,
            @Nullable String knownGap,
            SchemaMemory memory)
            throws SQLException, InterruptedException {
        Deadline deadline = Deadline.after(settings.timeout());
        SqlSession session = open();
        Server server = Server.read(session);
        // A wait for an absent standby would outlast every timeout.
        session.execute("set synchronous_commit = local");
        awaitTurn(session, deadline);
        Publication publication = new Publication(session, server, slot.name());
        boolean published = publication.exists();
        boolean inherited = stored == null && knownGap == null && slotAtFirst != null && !slotAtFirst.invalidated();
        if (inherited && !memory.wasPublished()) {
            InheritedSlot.requirePublication(published, slot.name());
        }
        Survey survey = survey(session, server, tables, oldRows);
        Map<Table, TableState> states = survey.states();
        Set<Table> partial = survey.partial();
        SetupPlan plan = survey.plan();

        ReplicationSlot.State existing = untouchedSlot(session, stored, deadline);
        if (inherited && published && existing != null) {
            InheritedSlot.requireReadable(session, slot.name());
        }
        Continuity continuity = new Continuity(connections, session, slot);
        String gap = knownGap != null
                ? knownGap
                : continuity.after(stored, existing).map(Discontinuity::reason).orElse(null);
        if (gap != null) {
            LOG.error("There is a gap in the captured changes: " + gap + ". What was not delivered is lost."
                    + " Subscriptions are reset, and capture goes on from a new slot.");
            // Until the store has the reset, each start finds no slot or one that is past the store's position.
            if (existing != null) {
                slot.drop(session);
                existing = null;
            }
            // But a slot before that position would look sound once the log has grown, so it must not outlast a crash.
            slotIsDraft = stored != null && continuity.isBeyondLog(stored);
        }
        if (existing != null) {
            awaitEarlierWriters(session, server, states, deadline);
        } else {
            slot.requireRoom(session);
        }
        for (Step step : plan.steps()) {
            run(session, step, deadline);
        }
        memory.notePublished();
        // Before the slot, so that whatever is replaced later has another identity.
        String identity = SourceIdentity.read(session, slot.name()).text();
        Map<Table, TableIdentity> identities = identities(session, states);
        String start = existing == null
                ? createSlot(session, deadline, published && gap == null)
                : stored != null ? stored.position() : existing.confirmed();
        session.texts("select pg_advisory_unlock(?)", SETUP_LOCK);
        warnOfPartial(plan, partial);
        Origin origin = new Origin(new Bookmark(start, identity), existing != null, gap);
        SchemaWatch schema = new SchemaWatch(
                identities, memory, slot.name(), settings.reader(), new FullIdentities(connections, settings, partial));
        schema.begin(session);
        return new CaptureTarget(
                connections, server.database(), catalog, slot, states, identities, partial, schema, origin);
    }

    /**
     * In place of the other steps, while another instance reads the slot. A publication that does not exist is left to that one,
     * since it has to come before the slot.
     *
     * @return the tables that are left without a full replica identity
     */
    public Set<Table> offer(Set<Table> tables, OldRowNeeds oldRows, SchemaMemory memory)
            throws SQLException, InterruptedException {
        Deadline deadline = Deadline.after(settings.timeout());
        try (SqlSession session = open()) {
            Server server = Server.read(session);
            session.execute("set synchronous_commit = local");
            Publication publication = new Publication(session, server, slot.name());
            if (publication.exists()) {
                memory.notePublished();
            }
            for (boolean hasTurn = false; ; hasTurn = true) {
                Survey survey = survey(session, server, tables, oldRows);
                Set<Table> partial = survey.partial();
                SetupPlan plan = survey.plan();
                if (plan.steps().isEmpty() || (hasTurn && !publication.exists())) {
                    return partial;
                }
                if (hasTurn) {
                    for (Step step : plan.steps()) {
                        run(session, step, deadline);
                    }
                    return partial;
                }
                awaitTurn(session, deadline);
            }
        }
    }

    /** Follows the store's commit of what {@link #prepare} found, and makes the slot ready to stream. */
    public void finish() throws SQLException {
        if (slotIsDraft) {
            slot.adoptDraft(Objects.requireNonNull(held));
        }
        close();
    }

    /** Also from another thread, to make a wait fail. */
    @Override
    public void close() {
        closed = true;
        SqlSession session = held;
        if (session != null) {
            session.abort();
        }
    }

    /** Each step has a new session, because the store may take long to load in between. */
    private SqlSession open() throws SQLException {
        SqlSession earlier = held;
        if (earlier != null) {
            earlier.close();
        }
        SqlSession session = connections.session();
        held = session;
        if (closed) {
            session.abort();
        }
        return session;
    }

    /** If another instance has used the slot since the store was read, that is no gap, and the store is further on. */
    private ReplicationSlot.@Nullable State untouchedSlot(
            SqlSession session, @Nullable Bookmark stored, Deadline deadline)
            throws SQLException, InterruptedException {
        slot.requireInactive(session, deadline);
        ReplicationSlot.State state = slot.read(session);
        if (stored != null
                && state != null
                && (slotAtFirst == null || !state.confirmed().equals(slotAtFirst.confirmed()))) {
            throw slot.inUse("another process, which has moved it during this start", null);
        }
        return state;
    }

    private Map<Table, TableIdentity> identities(SqlSession session, Map<Table, TableState> states)
            throws SQLException {
        Map<Table, TableIdentity> identities = TableIdentity.read(session, slot.name(), states.keySet());
        states.forEach((table, state) -> {
            TableIdentity identity = identities.get(table);
            if (identity == null || identity.oid() != state.oid()) {
                throw droppedMeanwhile(table);
            }
        });
        return identities;
    }

    static SetupException droppedMeanwhile(Table table) {
        return new SetupException(
                "Table " + table + " was dropped while Rowcast was starting.",
                "Start again when the migration has finished.");
    }

    /** After a failed start: a slot that nobody reads would keep the server's log for ever. */
    public void dropNewSlot() {
        if (slotIsNew) {
            try (SqlSession session = connections.session()) {
                slot.dropIfInactive(session);
            } catch (SQLException e) {
                LOG.warn("Could not drop replication slot " + slot.name() + ", which keeps log until it is dropped", e);
            }
        }
    }

    /** The lock ends with the session, if not before. */
    private static void awaitTurn(SqlSession session, Deadline deadline) throws SQLException, InterruptedException {
        while (!session.returnsRows("select 1 where pg_try_advisory_lock(?)", SETUP_LOCK)) {
            if (!deadline.pause(RETRY_PAUSE)) {
                throw new SetupException(
                        "Another instance of Rowcast is still setting up this database.",
                        "Start again when it has finished, or raise rowcast.source.setup-timeout.");
            }
        }
    }

    private Survey survey(SqlSession session, Server server, Set<Table> tables, OldRowNeeds oldRows)
            throws SQLException {
        return new Survey.Surveyor(connections, slot.name(), settings, oldRows).of(session, server, tables);
    }

    /** Publishing a table here waits for its writers, and so does a new slot. A DBA's ALTER PUBLICATION may not have. */
    private void awaitEarlierWriters(
            SqlSession session, Server server, Map<Table, TableState> states, Deadline deadline)
            throws SQLException, InterruptedException {
        for (Map.Entry<Table, TableState> table : states.entrySet()) {
            EarlierWriters writers = EarlierWriters.of(
                    session, server, slot.name(), table.getValue().oid());
            while (!writers.haveEnded()) {
                if (!deadline.pause(RETRY_PAUSE)) {
                    throw new SetupException(
                            "Table " + table.getKey() + " has only just been published, and transactions that may"
                                    + " have written to it before are still open after "
                                    + settings.timeout().toMillis() + " ms. Their rows would be missed."
                                    + oldestTransactions(session),
                            TRY_LATER);
                }
            }
        }
    }

    private static void warnOfPartial(SetupPlan plan, Set<Table> partial) {
        if (!partial.isEmpty()) {
            LOG.warn("Updates and deletes in " + partial + " log only the key of the old row, so queries on these"
                    + " tables keep their rows on the heap, or are re-read. To spare that, have the owner run this, then"
                    + " restart:\n\n" + String.join(";\n", plan.optionalScript()) + ";");
        }
    }

    private void run(SqlSession session, Step step, Deadline deadline) throws SQLException, InterruptedException {
        LOG.info("Preparing for capture: " + step.sql());
        while (!attempt(session, step)) {
            if (!deadline.pause(RETRY_PAUSE)) {
                throw new SetupException(
                        "Rowcast could not lock " + step.relation() + " within "
                                + settings.timeout().toMillis()
                                + " ms to run " + step.sql() + ", because other transactions were using it."
                                + oldestTransactions(session),
                        TRY_LATER);
            }
        }
    }

    private boolean attempt(SqlSession session, Step step) throws SQLException {
        long millis = settings.lockTimeout().toMillis();
        try {
            // A lock timeout counts for each partition; the statement timeout bounds their sum.
            session.execute("begin; set local lock_timeout = " + millis + "; set local statement_timeout = " + millis);
            session.execute(step.lockSql());
            session.execute("set local statement_timeout = 0");
            session.execute(step.sql());
            session.execute("commit");
            return true;
        } catch (SQLException e) {
            requireBlocked(e);
            session.execute("rollback");
            return false;
        }
    }

    /** Returns where it starts. */
    private String createSlot(SqlSession session, Deadline deadline, boolean wasPublished) throws SQLException {
        // The earlier steps may have used up the time, and an unhindered creation needs a moment too.
        long millis = Math.max(deadline.remainingMillis(), Duration.ofSeconds(2).toMillis());
        session.execute("set lock_timeout = 0; set statement_timeout = " + millis);
        String start;
        try {
            start = slot.create(session, slotIsDraft);
        } catch (SQLException e) {
            slot.requireRoom(session);
            requireBlocked(e);
            throw new SetupException(
                    "Rowcast could not create replication slot " + slot.name() + " within "
                            + settings.timeout().toMillis() + " ms, because PostgreSQL first waits for every open"
                            + " transaction that has written." + oldestTransactions(session),
                    TRY_LATER,
                    e);
        }
        slotIsNew = true;
        if (wasPublished) {
            LOG.warn("Created replication slot " + slot.name() + " for a publication that already existed. If the"
                    + " application has had this slot before, the changes since its last run are not delivered.");
        }
        return start;
    }

    private static void requireBlocked(SQLException failure) throws SQLException {
        if (failure.getSQLState() == null || !BLOCKED.contains(failure.getSQLState())) {
            throw failure;
        }
    }

    private static String oldestTransactions(SqlSession session) throws SQLException {
        List<String> processes = session.texts("""
                select pid from pg_stat_activity
                where pid <> pg_backend_pid() and (xact_start is not null or backend_xid is not null)
                order by xact_start limit 5""");
        return processes.isEmpty()
                ? ""
                : " The oldest open transactions are in PostgreSQL processes " + String.join(", ", processes) + ".";
    }
}
