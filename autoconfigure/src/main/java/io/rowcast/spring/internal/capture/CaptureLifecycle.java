package io.rowcast.spring.internal.capture;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.Cluster;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.Role;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.source.SourceSetup;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.internal.source.TableNeeds;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.sql.DataSource;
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

    /** The SQLSTATEs of a failed connection, a refused login, an unknown database and a server that is not ready. */
    private static final Pattern CANNOT_CONNECT = Pattern.compile("08...|28...|3D000|57P03");

    private final ApplicationContext context;
    private final CaptureSettings settings;
    private final Subscribers subscribers;
    private final List<SourceKind> kinds;
    private final Cluster cluster;
    private final Restarter restarter = new Restarter(this::stopFor, this::startFor);
    private final Losses losses = new Losses();
    private final BoundedStop shutdown = new BoundedStop();
    private final AbsentTables absentTables = new AbsentTables();

    /** What each name in the settings last stood for. */
    private final Map<String, Table> listed = new HashMap<>();

    private volatile @Nullable ChangeSource source;
    private volatile boolean nothingToWatch;
    /** Until the next start from outside. */
    private volatile boolean stopping;
    /** Of the start that has succeeded. */
    private @Nullable SourceSetup started;

    /** Of the latest start. */
    private Role role = Role.SOLE;

    /** Of the start in progress. */
    private volatile @Nullable SourceSetup preparing;

    /** Of the latest start. */
    private volatile @Nullable Connections connections;

    /** @param kinds the ways to capture that the configured type allows, each for another database */
    public CaptureLifecycle(
            ApplicationContext context,
            CaptureSettings settings,
            Subscribers subscribers,
            List<SourceKind> kinds,
            Cluster cluster) {
        this.cluster = cluster;
        this.context = context;
        this.settings = settings;
        this.subscribers = subscribers;
        this.kinds = List.copyOf(kinds);
    }

    @Override
    public void start() {
        shutdown.awaitEnd();
        startUnlessRunning();
    }

    private synchronized void startUnlessRunning() {
        if (isRunning()) {
            return;
        }
        stopping = false;
        try {
            startCapture();
        } finally {
            if (source == null) {
                restarter.cancel();
            }
        }
    }

    private void startCapture() {
        absentTables.forgetUnfit();
        try {
            while (!tryStart()) {
                LOG.info("The lease, its holder's start or a table has changed, so this start is made again");
            }
        } finally {
            // Another instance may do better, but not at waiting for a table, and a hand-over would cost this one its
            // feed.
            if (source == null && !(restarter.isPending() && absentTables.areAwaited())) {
                cluster.leave();
            }
        }
    }

    /** False if it has failed in a role that the instance no longer has, or under a schema that the database no longer has. */
    private boolean tryStart() {
        role = Role.SOLE;
        try {
            startInRole();
            return true;
        } catch (RuntimeException e) {
            boolean altered = e instanceof Discontinuity found && found.kind() == Discontinuity.Kind.ALTERED;
            boolean avoidable = restarter.isPending() && absentTables.setAside(e);
            if (stopping || source != null || !(altered || avoidable || role.isSuperseded())) {
                throw e;
            }
            LOG.debug("The start that was superseded", e);
            return false;
        }
    }

    private void startInRole() {
        boolean declared = !subscribers.isEmpty() || !settings.tables().isEmpty();
        // A slot may be what is left of a durable subscription that is no longer declared.
        nothingToWatch = !declared && !ApplicationDatabase.hasLeftovers(context, kinds, this::sourceName);
        if (nothingToWatch) {
            return;
        }
        context.getBeanProvider(LoggingSystem.class).ifUnique(LibraryLogging::quieten);
        try {
            start(ApplicationDatabase.read(context, kinds, this::sourceName), declared);
        } catch (SQLException e) {
            if (e.getSQLState() != null
                    && CANNOT_CONNECT.matcher(e.getSQLState()).matches()) {
                throw new SetupException(
                        "Rowcast could not connect to the database: " + e.getMessage(),
                        "Check that the database runs, and spring.datasource's url, username and password.",
                        e);
            }
            throw new IllegalStateException("Rowcast could not prepare the database: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Rowcast's start was interrupted", e);
        }
    }

    /** The name of the slot and the stored state, given the database's. */
    public String sourceName(String database) {
        String application = context.getEnvironment().getProperty("spring.application.name", "application");
        return settings.name() != null ? settings.name() : DefaultSourceName.of(application, database);
    }

    private void start(ApplicationDatabase database, boolean declared) throws SQLException, InterruptedException {
        Catalog catalog = withViews(database.catalog());
        Set<Table> absent = new LinkedHashSet<>();
        Set<Table> tables = configuredTables(catalog, absent);
        String name = database.sourceName();
        SourceSetup setup = cluster.newSetup(database.kind(), database.login(), name, settings.setup());
        role = setup.role();
        Consumer<String> restart = restarter.forNewStart();
        ChangeSource starting = null;
        boolean resumed = false;
        connections = setup.connections();
        preparing = setup;
        try {
            Map<Table, String> unfit = absentTables.unfitIn(catalog);
            SourceDatabase claimed = setup.claim(catalog).without(unfit);
            TableNeeds needs = subscribers.plan(claimed);
            tables.addAll(needs.tables());
            tables.removeAll(unfit.keySet());
            absent.addAll(subscribers.absentTables());
            absentTables.await(absent, !tables.isEmpty());
            if (tables.isEmpty() && !declared) {
                nothingToWatch = true;
                setup.nothingToWatch();
                return;
            }
            if (tables.isEmpty()) {
                throw new SetupException(
                        "The declared subscriptions read no table, so Rowcast has nothing to watch.",
                        "Subscribe to a query on a table, or list one in rowcast.source.tables.");
            }
            resumed = needs.stored() != null;
            PreparedSource prepared;
            try {
                prepared = setup.prepare(catalog, tables, needs, losses.gap(resumed));
            } catch (SetupException e) {
                throw subscribers.completed(e, claimed);
            }
            String gap = prepared.origin().gap();
            // What a follower misses is its own loss, and must not cost the others their slot when it takes over.
            if (gap != null && role.ownsShards()) {
                resumed = true;
                losses.note(new Discontinuity(Discontinuity.Kind.LOST, gap));
            }
            subscribers.start(new PreparedCapture(prepared, role, restart));
            setup.finish();
            losses.reported();
            starting = setup.newSource(prepared, subscribers.sink(), found -> {
                losses.note(found);
                if (found.kind() == Discontinuity.Kind.HANDED_OVER || found.kind() == Discontinuity.Kind.ALTERED) {
                    restarter.hurry();
                }
                restart.accept(found.reason());
            });
            starting.start(Deadline.after(settings.setup().timeout()));
            started = setup;
            source = starting;
            LOG.info("Capturing changes to " + tables + " through " + prepared.channel());
            absentTables.lookOutFor(absent, context.getBean(DataSource.class), reason -> {
                restarter.hurry();
                restart.accept(reason);
            });
            subscribers.awaitStarts();
        } finally {
            preparing = null;
            setup.endWaits();
            if (source == null) {
                resumed |= subscribers.storesPosition();
                try {
                    stop(starting);
                } finally {
                    setup.release(false, resumed);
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

    /** A restart adds those that have gone to {@code absent}. */
    private Set<Table> configuredTables(Catalog catalog, Set<Table> absent) {
        Set<Table> tables = new LinkedHashSet<>();
        for (String name : settings.tables()) {
            try {
                Table table = catalog.table(name);
                tables.add(table);
                listed.put(name, table);
            } catch (RowcastException e) {
                Table former = listed.get(name);
                if (former != null && restarter.isPending() && e.code().equals("UNKNOWN_TABLE")) {
                    absent.add(former);
                    continue;
                }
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
            subscribers.restartIs(Subscribers.Restart.UNDER_WAY);
            stopCapture();
        }
    }

    private void startFor(Restarter.Request request) {
        try {
            startAgain(request);
        } catch (RuntimeException e) {
            synchronized (this) {
                if (request.isWanted()) {
                    subscribers.restartIs(Subscribers.Restart.DELAYED);
                }
            }
            throw e;
        }
    }

    private void startAgain(Restarter.Request request) {
        // The pool would wait long for a database that is down, and a shutdown would wait for the pool.
        try {
            Objects.requireNonNull(connections).probe();
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        synchronized (this) {
            if (request.isWanted()) {
                startCapture();
                // Unless this start has asked for the next already.
                if (request.isWanted()) {
                    subscribers.restartIs(Subscribers.Restart.NONE);
                }
            }
        }
    }

    /** The context's way to stop it, which takes no longer than the timeout. */
    @Override
    public void stop(Runnable callback) {
        try {
            shutdown.run(this::stop, settings.shutdownTimeout());
        } finally {
            callback.run();
        }
    }

    @Override
    public void stop() {
        stopping = true;
        restarter.cancel();
        SourceSetup waiting = preparing;
        if (waiting != null) {
            waiting.endWaits();
        }
        synchronized (this) {
            // A start that was in progress may have asked for a restart since.
            restarter.cancel();
            subscribers.restartIs(Subscribers.Restart.NONE);
            try {
                stopCapture();
            } finally {
                cluster.leave();
            }
        }
    }

    private void stopCapture() {
        absentTables.stop();
        ChangeSource running = source;
        if (running != null) {
            source = null;
            SourceSetup setup = Objects.requireNonNull(started);
            boolean resumed = subscribers.storesPosition() || restarter.isPending();
            started = null;
            try {
                stop(running);
            } finally {
                setup.release(true, resumed);
            }
        }
    }

    private void stop(@Nullable ChangeSource running) {
        Duration timeout = settings.shutdownTimeout();
        Deadline deadline = Deadline.after(timeout);
        // The slot is held while listeners finish, so that a replacement does not receive what they are working on.
        if (running != null) {
            running.stopFeeding();
        }
        try {
            subscribers.stop(Collections.max(List.of(timeout.minus(SOURCE_SHARE), timeout.dividedBy(2))));
        } finally {
            if (running != null) {
                running.close(deadline);
            }
        }
    }

    /** Does not block. */
    public CaptureState state() {
        if (restarter.isPending()) {
            return restarter.isTroubled() ? CaptureState.RECONNECTING : CaptureState.RESTARTING;
        }
        ChangeSource running = source;
        if (running != null) {
            return running.state();
        }
        return nothingToWatch ? CaptureState.NOTHING_TO_WATCH : CaptureState.STOPPED;
    }

    @Override
    public boolean isRunning() {
        return !shutdown.isUnderWay() && (restarter.isPending() || source != null);
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
