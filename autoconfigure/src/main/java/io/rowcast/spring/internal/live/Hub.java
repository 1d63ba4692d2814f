package io.rowcast.spring.internal.live;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.Query;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.SourceState;
import io.rowcast.spring.internal.jpa.EntityRules;
import io.rowcast.spring.internal.jpa.SqlQuery;
import io.rowcast.spring.internal.ledger.Outlets;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.plan.Planner;
import io.rowcast.spring.internal.plan.ViewWatch;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Readers;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.OldRowNeeds;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TableVersions;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.store.Store;
import io.rowcast.spring.internal.store.Stores;
import io.rowcast.spring.internal.store.database.StoreException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.ApplicationContext;

/**
 * Where every subscription meets the engine. It lives as long as the application context, and makes a new engine for each
 * start. One thread at a time prepares, starts and stops it.
 */
public final class Hub {

    private static final String NOT_STARTED =
            "Rowcast is not capturing changes. It starts once all beans have been made,"
                    + " before runners and the web server, if rowcast.enabled is true and rowcast.source.tables lists a table or a"
                    + " subscription is declared";

    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final ApplicationContext context;
    private final LiveSettings settings;
    private final byte[] keySecret = new byte[SECRET_BYTES];
    private final Set<Resumable> subscriptions = ConcurrentHashMap.newKeySet();
    private final ShardHubs shards = new ShardHubs();
    private final Continuity continuity = new Continuity();
    private final Restarts restarts = new Restarts(this::isInListener);
    private final Misfits misfits = new Misfits();
    private final SessionBound sessions = new SessionBound(misfits);
    private @Nullable Prepared prepared;
    private long lastRevision;
    private volatile @Nullable Durables latest;
    private volatile @Nullable Durables running;
    private volatile Set<String> declaredIds = Set.of();
    private volatile LongSupplier lateChanges = () -> 0;

    public Hub(ApplicationContext context, LiveSettings settings) {
        this.context = context;
        this.settings = settings;
        RANDOM.nextBytes(keySecret);
    }

    /** Refuses with {@code KAFKA_MISSING} if the application cannot send to a topic. */
    public static Outlets outlets(BeanFactory beans) {
        Outlets outlets = beans.getBeanProvider(Outlets.class).getIfAvailable();
        if (outlets == null) {
            throw new RowcastException(
                    "KAFKA_MISSING",
                    "a topic needs Spring Kafka. Add spring-boot-starter-kafka, and set spring.kafka.bootstrap-servers",
                    null);
        }
        return outlets;
    }

    /** Gives a planner for the declared subscriptions, which decide what is captured. */
    public Planner prepare(SourceDatabase database) {
        return prepare(database, new Readers(database, settings.reads()), new StoreHandle(stores(database), keySecret));
    }

    /** Touches nothing yet. */
    public Stores stores(SourceDatabase database) {
        return new Stores(settings.store(), settings.setup(), database.name(), database.connections(), threads());
    }

    /** For single shards, which then count in this hub's census. The caller closes it. */
    public ShardHost shardHost(SourceDatabase database) {
        return new ShardHost(context, settings, database, new StoreHandle(stores(database), keySecret), shards);
    }

    /** It closes the readers and the store when it stops. */
    Planner prepare(SourceDatabase database, Readers readers, StoreHandle store) {
        EngineSettings engine = database.generatedColumns()
                ? settings.engine()
                : settings.engine().withoutGeneratedColumns();
        if (database.lack() == SourceDatabase.Lack.NON_FINITE_NUMBERS) {
            engine = engine.withoutNonFiniteNumbers();
        }
        DatabaseAccess access = DatabaseAccess.through(
                readers, new EntityRules(context, database.catalog()), settings.reads(), threads());
        ViewWatch views = new ViewWatch(access, database.catalog(), this::dataSource);
        prepared = new Prepared(database, engine, access, store, views, false);
        Planner planner =
                new Planner(new SubscriptionEngine(database.catalog(), engine), access, Set.of(), database, views);
        misfits.clear();
        // After a schema change, those who read a view that no longer fits fail alone.
        if (restarts.state() == Subscribers.Restart.NONE) {
            settings.views().forEach(view -> checkView(view, planner));
        }
        return planner;
    }

    /** Whether a restart goes on without a declaration that no longer compiles. A start of the application's does not. */
    public boolean setsAside(String id, RuntimeException cause) {
        return restarts.state() != Subscribers.Restart.NONE
                && misfits.add(id, cause, prepared().database().catalog());
    }

    /** Those that declarations were set aside for. */
    public Set<Table> absentTables() {
        return misfits.absent();
    }

    public void restartIs(Subscribers.Restart state) {
        restarts.set(state);
        if (state != Subscribers.Restart.UNDER_WAY && running == null) {
            subscriptions.forEach(Resumable::strand);
        }
        if (state == Subscribers.Restart.NONE) {
            sessions.forgetLegacy();
        }
    }

    /** The tables that must log whole old rows, or the engine would refuse the plan. */
    public List<Table> needingFullOldRows(Plan plan) {
        return settings.setup().verifyOnly()
                ? plan.description().tables().stream()
                        .filter(table -> !prepared().serves(plan, table))
                        .toList()
                : List.of();
    }

    /** Adds what the tables' policies read, and what the store needs if there is one. */
    public TableNeeds withStored(Set<Table> declared, OldRowNeeds oldRows, Planner planner) {
        Prepared from = prepared();
        return explained(() -> {
            Set<Table> tables = new LinkedHashSet<>(declared);
            tables.addAll(misfits.tables());
            // Where a DBA prepares the database, a table that only callers would need must not fail the start.
            if (!declared.isEmpty() && !settings.setup().verifyOnly()) {
                tables.addAll(planner.readByPolicies(declared, startDeadline()));
            }
            Store store = from.store().existing();
            if (store == null) {
                return new TableNeeds(tables, oldRows, from.store().bookmark());
            }
            SourceState stored = SourceState.load(store);
            tables.addAll(stored.tablesIn(from.database().catalog()));
            return new TableNeeds(tables, oldRows, from.store().bookmark(), stored.notes());
        });
    }

    /** The application's DataSource, if the store is in it. */
    public @Nullable DataSource sharedDataSource() {
        return settings.store().url() == null ? dataSource() : null;
    }

    public Deadline startDeadline() {
        return Deadline.after(settings.reads().startTimeout());
    }

    /** Returns once none of the subscriptions can miss a later commit. */
    public void start(Capture capture, List<Declared> planned) {
        explained(() -> start(prepared(), capture, planned));
    }

    /** Follows the source's start. */
    public void awaitStarts() {
        Durables started = Objects.requireNonNull(latest, "Subscribers have not started");
        started.run().planner().guardWith(new StaleCatalog(started.run()));
        started.awaitStartsInStream();
    }

    public boolean storesPosition() {
        Prepared from = prepared;
        return from != null && from.store().isOpen();
    }

    public TransactionSink sink() {
        return Objects.requireNonNull(latest, "Subscribers have not started")
                .run()
                .delivery()
                .sink();
    }

    public void stop(Duration timeout) {
        Prepared from = prepared;
        Durables stopping = from == null || !from.isStarted() ? null : latest;
        running = null;
        prepared = null;
        try {
            if (stopping != null) {
                sessions.leave(stopping.stop(timeout, restarts.state() != Subscribers.Restart.NONE));
                subscriptions.forEach(subscription -> subscription.pause(stopping.run()));
                Keeper keeper = stopping.keeper();
                lastRevision = keeper == null || !keeper.hasCommitted()
                        ? lastRevision
                        : keeper.head().revision();
            }
        } finally {
            if (from != null) {
                from.store().close(restarts.state() != Subscribers.Restart.NONE);
                from.views().stop();
                from.access().close();
            }
        }
    }

    /** How many changes have come after their window had closed or expired, over all starts. Waits for nothing. */
    public long lateChanges() {
        return lateChanges.getAsLong() + shards.lateChanges();
    }

    /** What health and metrics show of the subscriptions and the store. Waits for nothing. */
    public Census census() {
        Census details = new Census();
        Durables durables = running;
        if (durables != null) {
            lanes(durables).forEach(details::add);
            keepers().forEach(details::add);
            details.addOthers(durables.branch());
        }
        return details;
    }

    /** Whether capture waits for a store that is down. Waits for nothing. */
    public boolean isStalled() {
        return keepers().anyMatch(keeper -> keeper.isStoreDown() && keeper.isFull());
    }

    /** Of the session-bound subscriptions. One that has ended with a failure is no longer among the engine's. */
    Stream<Lane> lanes(Durables durables) {
        Stream<Lane> own = Stream.concat(
                sessions.declaredLanes(),
                subscriptions.stream().map(Resumable::lane).filter(Objects::nonNull));
        return Stream.concat(own, durables.run().delivery().lanes()).distinct();
    }

    /** Makes a call once capture has started again, if it is doing so, and again if a restart cuts it off. */
    <T> T acrossRestarts(Supplier<T> call) {
        return acrossRestarts(startDeadline(), call);
    }

    <T> T acrossRestarts(Deadline deadline, Supplier<T> call) {
        return restarts.outlasting(deadline, call);
    }

    /** Refuses with {@code UNAVAILABLE} unless changes are being captured. */
    Run run() {
        return durables().run();
    }

    /** Refuses as {@link #run} does. */
    Durables durables() {
        Durables durables = latestRunning();
        durables.run().delivery().requireCapture();
        return durables;
    }

    /** The same, but also when capture has failed. */
    Durables latestRunning() {
        Durables durables = running;
        if (durables == null) {
            throw Waits.unavailable(latest == null ? NOT_STARTED : "Rowcast has stopped");
        }
        return durables;
    }

    void attend(Clients clients) {
        continuity.clients = clients;
    }

    boolean declares(String id) {
        return declaredIds.contains(id);
    }

    /** Keeps a new subscription, so that it goes on after a stop and a start. If a stop has passed it by, it is closed. */
    void keep(Resumable subscription, Run from, Runnable close) {
        subscriptions.add(subscription);
        try {
            from.delivery().requireCapture();
        } catch (RowcastException e) {
            close.run();
            throw e;
        }
    }

    void forget(Resumable subscription) {
        subscriptions.remove(subscription);
    }

    private Durables start(Prepared from, Capture capture, List<Declared> planned) {
        boolean owns = capture.role().ownsShards();
        if (owns && planned.stream().anyMatch(one -> one.durability() != null)) {
            from.store().open();
        }
        Durables durables = assemble(from, capture, planned);
        Run run = durables.run();
        latest = durables;
        prepared = from.started();
        Map<Boolean, List<Declared>> byDurability = planned.stream()
                .map(one -> new Declared(
                        run.planner().adopt(one.plan(), run.deadline()), one.recipient(), one.durability()))
                .map(continuity::withAlias)
                .collect(Collectors.partitioningBy(one -> one.durability() != null));
        declaredIds = Stream.concat(planned.stream().map(Declared::id), misfits.ids().stream())
                .collect(Collectors.toUnmodifiableSet());
        misfits.compiled(planned);
        List<Declared> sessionBound = byDurability.getOrDefault(false, List.of());
        if (!from.store().isOneShard()) {
            durables.branch().represent(byDurability.getOrDefault(true, List.of()), continuity);
        }
        if (owns && from.store().isOpen()) {
            durables.start(byDurability.getOrDefault(true, List.of()), sessionBound, lastRevision);
        }
        List<Resumable> paused = List.copyOf(subscriptions);
        running = durables;
        durables.deliver(byDurability.getOrDefault(true, List.of()), sessionBound);
        run.rules().start(durables);
        from.views().start(run.delivery(), capture::restart);
        sessions.start(durables, sessionBound, paused);
        if (!owns) {
            shards.rename(durables, planned);
        }
        return durables;
    }

    private boolean isInListener() {
        Durables durables = latest;
        return durables != null
                && (durables.run().delivery().ownsCurrentThread()
                        || durables.branch().ownsCurrentThread());
    }

    private Durables assemble(Prepared from, Capture capture, List<Declared> planned) {
        Catalog catalog = from.database().catalog();
        byte[] secret = from.store().keySecret();
        SubscriptionEngine engine = new SubscriptionEngine(
                catalog,
                BRIDGE.withVersions(
                        from.engine().withKeySecret(secret).withPartialOldRows(capture.partialOldRows()),
                        new TableVersions(capture)::of));
        long lateBefore = lateChanges.getAsLong();
        lateChanges = () -> lateBefore + engine.lateChanges();
        Clock clock = context.getBeanProvider(Clock.class).getIfUnique(Clock::systemUTC);
        // Not what only stored subscriptions keep captured: the application no longer offers that.
        Set<Table> offered = Stream.concat(
                        Stream.concat(listedTables(catalog), misfits.tables().stream()),
                        planned.stream().flatMap(one -> one.plan().description().tables().stream()))
                .collect(Collectors.toUnmodifiableSet());
        Run run = new Run(
                new Planner(engine, from.access(), capture.withoutOldKeys(), from.database(), from.views()),
                new Delivery(
                        engine,
                        from.access(),
                        capture,
                        clock,
                        context::publishEvent,
                        settings.durable().delivery()),
                from.access(),
                new RuleWatch(from.access()),
                offered,
                capture.tables(),
                capture.role());
        return new Durables(run, capture, from.store(), new StoredFormat(catalog), settings.durable(), context);
    }

    /** Capture has checked the names, and may be going on without a table that has gone. */
    private Stream<Table> listedTables(Catalog catalog) {
        return settings.tables().stream().flatMap(name -> {
            try {
                return Stream.of(catalog.table(name));
            } catch (RowcastException gone) {
                return Stream.empty();
            }
        });
    }

    /** Otherwise a view that only run-time subscriptions read would fail when one is made. */
    private void checkView(String name, Planner planner) {
        SqlQuery rows = new SqlQuery(Query.of("select * from " + name), Optional::empty);
        try {
            planner.check(name, rows, Options.DEFAULTS, startDeadline());
        } catch (RowcastException e) {
            throw new SetupException(
                    e.code() + ": rowcast.views." + name + ": " + e.detail(), "Correct the view's query.", e);
        }
    }

    private Stream<Keeper> keepers() {
        return Stream.concat(Stream.of(this), shards.all().stream())
                .map(hub -> hub.running)
                .filter(Objects::nonNull)
                .map(Durables::keeper)
                .filter(Objects::nonNull);
    }

    private Threads threads() {
        return new Threads(context.getClassLoader());
    }

    private Prepared prepared() {
        return Objects.requireNonNull(prepared, "Subscribers have not been planned");
    }

    private DataSource dataSource() {
        return context.getBeanProvider(DataSource.class).getObject();
    }

    private static <T> T explained(Supplier<T> step) {
        try {
            return step.get();
        } catch (StoreException e) {
            throw new SetupException(
                    "Rowcast could not load its store: " + e.getMessage(), "Nothing in it has been changed.", e);
        } catch (RowcastException e) {
            if (e.code().equals("DAMAGED_STATE")) {
                throw new SetupException(
                        "Rowcast could not load its store: " + e.getMessage(),
                        "Nothing in it has been changed. Run the release that wrote it, or restore it from a backup.",
                        e);
            }
            throw e;
        }
    }

    private record Prepared(
            SourceDatabase database,
            EngineSettings engine,
            DatabaseAccess access,
            StoreHandle store,
            ViewWatch views,
            boolean isStarted) {

        boolean serves(Plan plan, Table withPartialOldRows) {
            try {
                new SubscriptionEngine(database.catalog(), engine.withPartialOldRows(List.of(withPartialOldRows)))
                        .describe(plan.request());
                return true;
            } catch (RowcastException refusal) {
                return false;
            }
        }

        Prepared started() {
            return new Prepared(database, engine, access, store, views, true);
        }
    }
}
