package io.rowcast.spring.internal.capture;

import java.util.Map;
import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.CaptureTarget;
import io.rowcast.spring.internal.setup.Deadline;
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
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Runs capture from after the schema has been migrated until shutdown. Once {@link #start} has returned, no later commit
 * is missed. It can start again after a stop, so a paused context gives up its slot.
 */
public final class CaptureLifecycle implements SmartLifecycle {

    private static final Log LOG = LogFactory.getLog(CaptureLifecycle.class);

    /** After task executors and before the web server. */
    private static final int PHASE = Integer.MAX_VALUE - 3072;

    /** The part of the shutdown timeout that listeners cannot use, because the source needs it to store its position. */
    private static final Duration SOURCE_SHARE = Duration.ofSeconds(2);

    /** The SQLSTATEs of a failed connection, a refused login, an unknown database and a server that is not ready. */
    private static final Pattern CANNOT_CONNECT = Pattern.compile("08...|28...|3D000|57P03");

    private final ApplicationContext context;
    private final CaptureSettings settings;
    private final Subscribers subscribers;
    private final ChangeSource.Factory sources;

    private volatile @Nullable ChangeSource source;
    private volatile boolean nothingToWatch;
    private @Nullable Nudger nudger;

    /** Guards the two fields below, and is never held for long. */
    private final Object requests = new Object();

    /** Stands for the latest start, until it fails or is stopped. */
    private @Nullable Object attempt;

    private volatile @Nullable Restarter restarter;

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
        if (!isRunning()) {
            startCapture();
        }
    }

    private void startCapture() {
        nothingToWatch = subscribers.isEmpty() && settings.tables().isEmpty();
        if (nothingToWatch) {
            return;
        }
        context.getBeanProvider(LoggingSystem.class).ifUnique(LibraryLogging::quieten);
        try {
            start(ApplicationDatabase.read(context));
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

    private void start(ApplicationDatabase database) throws SQLException, InterruptedException {
        Catalog catalog = withViews(database.catalog());
        Set<Table> tables = configuredTables(catalog);
        String application = context.getEnvironment().getProperty("spring.application.name", "application");
        String name = settings.name() != null ? settings.name() : DefaultSourceName.of(application, database.name());
        PostgresSetup setup = new PostgresSetup(database.connections(), name, settings.setup());
        ChangeSource starting = null;
        boolean slotIsNeeded = false;
        Object own = new Object();
        synchronized (requests) {
            attempt = own;
        }
        try {
            TableNeeds needs = subscribers.plan(new SourceDatabase(
                    name, catalog, database.connections(), setup.keySecret(), setup.publishesGeneratedColumns()));
            tables.addAll(needs.tables());
            slotIsNeeded = needs.stored() != null;
            CaptureTarget target = setup.prepare(catalog, tables, needs.withFullOldRows(), needs.stored());
            nudger = new Nudger(database.connections());
            subscribers.start(new PreparedCapture(target, Map.of(), nudger, reason -> restart(own, reason)));
            starting = sources.create(target, subscribers.sink());
            starting.start(Deadline.after(settings.setup().timeout()));
            source = starting;
            LOG.info("Capturing changes to " + tables + " through replication slot " + name);
        } finally {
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

    private void restart(Object asking, String reason) {
        Restarter own = new Restarter();
        synchronized (requests) {
            if (!asking.equals(attempt)) {
                return;
            }
            attempt = null;
            cancelRestart();
            restarter = own;
        }
        LOG.warn("Capture stops and starts again: " + reason);
        own.begin(() -> stopAndStart(own));
    }

    private synchronized void stopAndStart(Restarter own) {
        if (!own.isCancelled()) {
            stopCapture();
            startCapture();
            synchronized (requests) {
                if (own.equals(restarter)) {
                    restarter = null;
                }
            }
        }
    }

    private void cancelRestart() {
        synchronized (requests) {
            Restarter pending = restarter;
            if (pending != null) {
                pending.cancel();
            }
        }
    }

    @Override
    public void stop() {
        cancelRestart();
        synchronized (this) {
            synchronized (requests) {
                attempt = null;
                cancelRestart();
                restarter = null;
            }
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
        if (restarter != null) {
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
        return restarter != null || source != null;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
