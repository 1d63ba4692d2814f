package io.rowcast.spring.internal.capture;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.CaptureTarget;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.DirectConnections;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.PostgresSetup;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.internal.source.TableNeeds;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Runs capture from after the schema has been migrated until shutdown. Once {@link #start} has returned, no later commit
 * is missed. It can start again after a stop, so a paused context gives up its slot. It does both by itself after a gap.
 */
public final class CaptureLifecycle implements SmartLifecycle {

    private static final Log LOG = LogFactory.getLog(CaptureLifecycle.class);

    /** After task executors and before the web server. */
    private static final int PHASE = Integer.MAX_VALUE - 3072;

    /** The part of the shutdown timeout that listeners cannot use, because the source needs it to store its position. */
    private static final Duration SOURCE_SHARE = Duration.ofSeconds(2);

    private static final Duration PROBE_PATIENCE = Duration.ofSeconds(10);

    /** The SQLSTATEs of a failed connection, a refused login, an unknown database and a server that is not ready. */
    private static final Pattern CANNOT_CONNECT = Pattern.compile("08...|28...|3D000|57P03");

    private final ApplicationContext context;
    private final CaptureSettings settings;
    private final Subscribers subscribers;
    private final ChangeSource.Factory sources;
    private final Restarter restarter = new Restarter(this::stopFor, this::startFor);
    private final Losses losses = new Losses();

    private volatile @Nullable ChangeSource source;
    private volatile boolean nothingToWatch;
    private @Nullable Nudger nudger;

    /** Of the start in progress. */
    private volatile @Nullable PostgresSetup preparing;

    /** Of the latest start. */
    private volatile @Nullable DirectConnections connections;

    public CaptureLifecycle(
            ApplicationContext context,
            CaptureSettings settings,
            Subscribers subscribers,
            ChangeSource.Factory sources) {
        this.context = context;
        this.settings = settings;
        this.subscribers = subscribers;
        this.sources = sources;
    }

    @Override
    public synchronized void start() {
        if (isRunning()) {
            return;
        }
        try {
            startCapture();
        } finally {
            if (source == null) {
                restarter.cancel();
            }
        }
    }

    private void startCapture() {
        boolean declared = !subscribers.isEmpty() || !settings.tables().isEmpty();
        // A slot may be what is left of a durable subscription that is no longer declared.
        nothingToWatch = !declared && !ApplicationDatabase.hasUnusedSlot(context, this::sourceName);
        if (nothingToWatch) {
            return;
        }
        context.getBeanProvider(LoggingSystem.class).ifUnique(LibraryLogging::quieten);
        try {
            start(ApplicationDatabase.read(context), declared);
        } catch (SQLException e) {
            if (e.getSQLState() != null
                    && CANNOT_CONNECT.matcher(e.getSQLState()).matches()) {
                throw new SetupException(
                        "Rowcast could not connect to the database: " + e.getMessage(),
                        "Check that PostgreSQL runs, and spring.datasource's url, username and password.",
                        e);
            }
            throw new IllegalStateException("Rowcast could not prepare the database: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Rowcast's start was interrupted", e);
        }
    }

    private String sourceName(String database) {
        String application = context.getEnvironment().getProperty("spring.application.name", "application");
        return settings.name() != null ? settings.name() : DefaultSourceName.of(application, database);
    }

    private void start(ApplicationDatabase database, boolean declared) throws SQLException, InterruptedException {
        Catalog catalog = withViews(database.catalog());
        Set<Table> tables = configuredTables(catalog);
        String name = sourceName(database.name());
        PostgresSetup setup = new PostgresSetup(database.connections(), name, settings.setup());
        Consumer<String> restart = restarter.forNewStart();
        ChangeSource starting = null;
        boolean slotIsNeeded = false;
        connections = database.connections();
        preparing = setup;
        try {
            setup.awaitSlot();
            TableNeeds needs = subscribers.plan(
                    new SourceDatabase(name, catalog, database.connections(), setup.publishesGeneratedColumns()));
            tables.addAll(needs.tables());
            if (tables.isEmpty() && !declared) {
                nothingToWatch = true;
                LOG.warn("There is nothing to watch, but replication slot " + name + " keeps log until it is dropped.");
                return;
            }
            slotIsNeeded = needs.stored() != null;
            CaptureTarget target =
                    setup.prepare(catalog, tables, needs.oldRows(), needs.stored(), losses.gap(slotIsNeeded));
            if (target.origin().gap() != null) {
                slotIsNeeded = true;
                losses.note(new Discontinuity(
                        Discontinuity.Kind.LOST, target.origin().gap()));
            }
            nudger = new Nudger(database.connections());
            losses.logReplacedTables(target);
            subscribers.start(new PreparedCapture(target, nudger, restart));
            setup.finish();

            losses.reported(target);
            starting = sources.create(target, subscribers.sink(), found -> {
                losses.note(found);
                restart.accept(found.reason());
            });
            starting.start(Deadline.after(settings.setup().timeout()));

            source = starting;
            LOG.info("Capturing changes to " + tables + " through replication slot " + name);
            subscribers.awaitStarts();
        } finally {
            preparing = null;
            setup.close();
            if (source == null) {
                slotIsNeeded |= subscribers.storesPosition();
                stop(starting);
                if (!slotIsNeeded) {
                    setup.dropNewSlot();
                }
            }
        }
    }

    private Catalog withViews(Catalog catalog) {
        try {
            return catalog.withViews(settings.views());
        } catch (RowcastException e) {
            throw new SetupException(
                    "rowcast.views is wrong: " + e.detail(),
                    "Give each view a name that no table has, and one SELECT without placeholders.",
                    e);
        }
    }

    private Set<Table> configuredTables(Catalog catalog) {
        Set<Table> tables = new LinkedHashSet<>();
        for (String name : settings.tables()) {
            try {
                tables.add(catalog.table(name));
            } catch (RowcastException e) {
                throw new SetupException(
                        "rowcast.source.tables lists '" + name + "', which is not a table to watch: " + e.detail(),
                        "Name an existing table as in SQL: orders, shop.orders or \"Orders\".",
                        e);
            }
        }
        return tables;
    }

    private synchronized void stopFor(Restarter.Request request) {
        if (request.isWanted()) {
            stopCapture();
        }
    }

    private void startFor(Restarter.Request request) {
        // The pool would wait long for a database that is down, and a shutdown would wait for the pool.
        try {
            Objects.requireNonNull(connections).open(PROBE_PATIENCE).close();
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        synchronized (this) {
            if (request.isWanted()) {
                startCapture();
            }
        }
    }

    @Override
    public void stop() {
        restarter.cancel();
        PostgresSetup waiting = preparing;
        if (waiting != null) {
            waiting.close();
        }
        synchronized (this) {
            // A start that was in progress may have asked for a restart since.
            restarter.cancel();
            stopCapture();
        }
    }

    private void stopCapture() {
        ChangeSource running = source;
        if (running != null) {
            source = null;
            stop(running);
        }
    }

    private void stop(@Nullable ChangeSource stopping) {
        Duration timeout = settings.shutdownTimeout();
        Deadline deadline = Deadline.after(timeout);
        // The slot is held while listeners finish, so that a replacement does not receive what they are working on.
        if (stopping != null) {
            stopping.stopFeeding();
        }
        try {
            subscribers.stop(Collections.max(List.of(timeout.minus(SOURCE_SHARE), timeout.dividedBy(2))));
        } finally {
            if (nudger != null) {
                nudger.close();
            }
            if (stopping != null) {
                stopping.close(deadline);
            }
        }
    }

    /** Does not block. */
    public CaptureState state() {
        if (restarter.isPending()) {
            return CaptureState.RECONNECTING;
        }
        ChangeSource running = source;
        if (running != null) {
            return running.state();
        }
        return nothingToWatch ? CaptureState.NOTHING_TO_WATCH : CaptureState.STOPPED;
    }

    @Override
    public boolean isRunning() {
        return restarter.isPending() || source != null;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
