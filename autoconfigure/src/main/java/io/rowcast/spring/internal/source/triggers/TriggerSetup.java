package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Fence;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceSetup;
import io.rowcast.spring.internal.source.TableNeeds;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One start's work on a database that is captured by triggers. It holds the source's two connections until the stop. */
final class TriggerSetup implements SourceSetup {

    private static final Log LOG = LogFactory.getLog(TriggerSetup.class);
    private static final Duration CLAIM_PAUSE = Duration.ofMillis(100);
    private static final Duration REMOVAL_PATIENCE = Duration.ofSeconds(1);

    private final String name;
    private final TriggerDatabase database;
    private final Connections connections;
    private final SetupSettings setup;
    private final TriggerSettings settings;
    private final AtomicReference<@Nullable Bookmark> leftOff;
    private volatile boolean waitsEnded;
    private volatile @Nullable ChangeLog log;
    private @Nullable Writer writer;
    private @Nullable SqlSession reader;
    private @Nullable PreparedTriggers prepared;
    private boolean claimed;
    private boolean installing;

    TriggerSetup(
            String name,
            TriggerDatabase database,
            Connections connections,
            SetupSettings setup,
            TriggerSettings settings,
            AtomicReference<@Nullable Bookmark> leftOff) {
        this.leftOff = leftOff;
        this.name = name;
        this.database = database;
        this.connections = connections;
        this.setup = setup;
        this.settings = settings;
    }

    @Override
    public Connections connections() {
        return connections;
    }

    @Override
    public SourceDatabase claim(Catalog catalog) throws SQLException, InterruptedException {
        if (setup.verifyOnly()) {
            throw new SetupException(
                    "On " + connections.productName() + ", Rowcast must create its triggers itself, and"
                            + " rowcast.source.setup=verify forbids that.",
                    "Set rowcast.source.setup=auto.");
        }
        SqlSession session = new SqlSession(connections.open());
        Writer opened = new Writer(database, session);
        writer = opened;
        Deadline deadline = Deadline.after(setup.timeout());
        try {
            opened.retry(() -> mayWait(deadline), () -> database.prepareWriter(session, setup.lockTimeout()));
        } catch (SQLException e) {
            throw explained(e);
        }
        if (settings.storeElsewhere()) {
            database.commitDurably(session);
        }
        while (!database.tryClaim(session)) {
            if (waitsEnded || !deadline.pause(CLAIM_PAUSE)) {
                throw SetupException.nameInUse(name);
            }
        }
        claimed = true;
        return new SourceDatabase(name, catalog, connections, true, this::fence);
    }

    @Override
    public void nothingToWatch() {
        installing = true;
        LOG.info("There is nothing to watch, so the triggers of " + name + " are dropped.");
    }

    @Override
    public PreparedSource prepare(Catalog catalog, Set<Table> tables, TableNeeds needs, @Nullable String knownGap)
            throws SQLException {
        Writer open = Objects.requireNonNull(writer);
        Map<Table, RowImages> images = new LinkedHashMap<>();
        for (Table table : tables) {
            if (table.name().toLowerCase(Locale.ROOT).startsWith(OwnNames.PREFIX)) {
                throw new SetupException(
                        "Table " + table + " cannot be watched: names that start with " + OwnNames.PREFIX
                                + " are Rowcast's own.",
                        "Leave it out of subscriptions and rowcast.source.tables.");
            }
            images.put(table, database.images(open.session(), table));
        }
        installing = true;
        try {
            return install(open, images, needs.stored() != null ? needs.stored() : leftOff.get(), knownGap);
        } catch (SQLException e) {
            throw explained(e);
        } catch (Discontinuity e) {
            if (e.kind() == Discontinuity.Kind.ALTERED) {
                throw e;
            }
            throw new SetupException(
                    "The database changed while Rowcast was starting: " + e.reason() + ".", "Start again.", e);
        }
    }

    @Override
    public void endWaits() {
        waitsEnded = true;
    }

    /** Triggers that no later start needs are dropped, since they would fill the change table and hinder migrations. */
    @Override
    public void release(boolean started, boolean resumed) {
        if (!resumed || prepared != null) {
            leftOff.set(resumed && prepared != null ? prepared.leftOff() : null);
        }
        ChangeLog closing = log;
        if (closing != null) {
            closing.close();
        }
        Writer open = writer;
        if (open == null) {
            return;
        }
        SqlSession session = open.session();
        try (session) {
            try {
                if (reader != null) {
                    reader.close();
                }
                if (installing && !resumed) {
                    Deadline deadline = Deadline.after(REMOVAL_PATIENCE);
                    new Installation(open, () -> !deadline.hasPassed()).remove();
                }
            } finally {
                if (claimed) {
                    database.unclaim(session);
                }
            }
        } catch (SQLException e) {
            if (!resumed) {
                LOG.info("The triggers of " + name
                        + " may stay until the next start, since the database is closed or busy");
            }
            LOG.debug("Capture's connections did not close in order", e);
        }
    }

    private PreparedSource install(
            Writer open, Map<Table, RowImages> tables, @Nullable Bookmark stored, @Nullable String knownGap)
            throws SQLException {
        Deadline deadline = Deadline.after(setup.timeout());
        Installation installation = new Installation(open, () -> mayWait(deadline));
        LogState found = installation.state();
        if (found != null) {
            open.retry(() -> mayWait(deadline), () -> database.repair(open.session()));
        }
        String gap = knownGap;
        if (gap == null && stored != null) {
            gap = found == null ? "the change table of " + name + " no longer exists" : found.lossAfter(stored);
        }
        if (gap != null) {
            LOG.error(Origin.describeGap(gap));
        }
        Bookmark resumed = gap == null ? stored : null;
        LogState state = resumed != null ? Objects.requireNonNull(found) : installation.renew(found);
        SqlSession snapshots = openReader();
        List<Watched> watched = installation.watch(tables, snapshots);
        ChangeLog ready = new ChangeLog(open, state, watched, installation.counts(), settings.storeElsewhere());
        log = ready;
        ready.skipBatch();
        ready.seal(snapshots);
        snapshots.connection().rollback();
        Bookmark start = resumed != null ? resumed : new Bookmark(Positions.text(ready.head()), state.identity());
        ready.release(Positions.parse(start.position()));
        Origin origin = new Origin(start, resumed != null, gap);
        prepared = new PreparedTriggers(database, watched, ready, snapshots, origin, settings.pollInterval());
        return prepared;
    }

    private SqlSession openReader() throws SQLException {
        Connection connection = connections.open();
        SqlSession opened = new SqlSession(connection);
        reader = opened;
        // H2's REPEATABLE READ takes a snapshot of each table by itself.
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        connection.setAutoCommit(false);
        return opened;
    }

    private Fence fence(Connection connection) throws SQLException {
        return Objects.requireNonNull(log, "The database has not been prepared").take(connection);
    }

    private boolean mayWait(Deadline deadline) {
        return !waitsEnded && !deadline.hasPassed();
    }

    private SQLException explained(SQLException failure) {
        if (database.isBusy(failure) || failure instanceof SQLTimeoutException) {
            throw new SetupException(
                    "Rowcast could not set up its triggers within "
                            + setup.timeout().toMillis() + " ms, because a transaction that has written is still open.",
                    "End it, or start when the database is quieter, or raise rowcast.source.setup-timeout.",
                    failure);
        }
        return failure;
    }
}
