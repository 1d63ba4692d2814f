package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.Query;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.jpa.SqlQuery;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.TransactionSink;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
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

    private final ApplicationContext context;
    private final LiveSettings settings;
    private final Set<PushedSubscription> subscriptions = ConcurrentHashMap.newKeySet();
    private @Nullable Prepared prepared;
    private volatile @Nullable Run latest;
    private volatile @Nullable Run running;
    private volatile List<Lane> declaredLanes = List.of();
    private volatile LongSupplier lateChanges = () -> 0;

    public Hub(ApplicationContext context, LiveSettings settings) {
        this.context = context;
        this.settings = settings;
    }

    /** Gives a planner for the declared subscriptions, which decide what is captured. */
    public Planner prepare(SourceDatabase database) {
        EngineSettings keyed = settings.engine().withKeySecret(database.keySecret());
        EngineSettings engine = database.generatedColumns() ? keyed : keyed.withoutGeneratedColumns();
        DatabaseAccess access = DatabaseAccess.to(database, settings.reads(), new Threads(context.getClassLoader()));
        prepared = new Prepared(database, engine, access);
        Planner planner = new Planner(new SubscriptionEngine(database.catalog(), engine), access.questions());
        settings.views().forEach(view -> checkView(view, planner));
        return planner;
    }

    public Deadline startDeadline() {
        return Deadline.after(settings.reads().startTimeout());
    }

    /** Returns once none of the subscriptions can miss a later commit. */
    public void start(Capture capture, List<Declared> declared) {
        Prepared from = Objects.requireNonNull(prepared, "Subscribers have not been planned");
        SubscriptionEngine engine = new SubscriptionEngine(
                from.database().catalog(), from.engine().withPartialOldRows(capture.partialOldRows()));
        long lateBefore = lateChanges();
        lateChanges = () -> lateBefore + engine.lateChanges();
        Clock clock = context.getBeanProvider(Clock.class).getIfUnique(Clock::systemUTC);
        Run run = new Run(
                new Planner(engine, from.access().questions()),
                new Delivery(engine, from.access(), capture, clock, context::publishEvent, settings.delivery()),
                from.access(),
                capture.tables());
        List<PushedSubscription> paused = List.copyOf(subscriptions);
        latest = run;
        running = run;
        Deadline deadline = run.deadline();
        List<Runnable> waits = new ArrayList<>();
        List<Lane> lanes = new ArrayList<>();
        for (Declared one : declared) {
            Plan plan = run.planner().adopt(one.plan());
            Lane lane = run.declare(plan, one.recipient(), deadline);
            lanes.add(lane);
            waits.add(() -> run.awaitStart(plan, lane, deadline));
        }
        declaredLanes = lanes;
        paused.forEach(subscription -> waits.add(subscription.resume(run)));
        waits.forEach(Runnable::run);
    }

    public TransactionSink sink() {
        return Objects.requireNonNull(latest, "Subscribers have not started")
                .delivery()
                .sink();
    }

    public void stop(Duration timeout) {
        Run run = running;
        Prepared from = prepared;
        running = null;
        prepared = null;
        declaredLanes = List.of();
        try {
            if (run != null) {
                run.delivery().stop(timeout);
                subscriptions.forEach(subscription -> subscription.pause(run));
            }
        } finally {
            if (from != null) {
                from.access().close();
            }
        }
    }

    /** How many changes have come after their window had closed or expired, over all starts. Waits for nothing. */
    public long lateChanges() {
        return lateChanges.getAsLong();
    }

    /** The code of each declared subscription's current failure, by id. Waits for nothing. */
    public Map<String, String> failing() {
        Map<String, String> codes = new TreeMap<>();
        for (Lane lane : declaredLanes) {
            SubscriptionFailure failure = lane.failure();
            if (failure != null) {
                codes.put(failure.subscription(), failure.code());
            }
        }
        return codes;
    }

    /** Refuses with {@code UNAVAILABLE} unless changes are being captured. */
    Run run() {
        Run run = running;
        if (run == null) {
            throw Waits.unavailable(latest == null ? NOT_STARTED : "Rowcast has stopped");
        }
        run.delivery().requireCapture();
        return run;
    }

    /** Keeps a subscription, so that it goes on after a stop and a start. */
    void keep(PushedSubscription subscription) {
        subscriptions.add(subscription);
    }

    void forget(PushedSubscription subscription) {
        subscriptions.remove(subscription);
    }

    /** Otherwise a view that only run-time subscriptions read would fail when one is made. */
    private void checkView(String name, Planner planner) {
        SqlQuery rows = new SqlQuery(Query.of("select * from " + name), Optional::empty);
        try {
            planner.plan(name, rows, Options.DEFAULTS, startDeadline());
        } catch (RowcastException e) {
            throw new SetupException(
                    e.code() + ": rowcast.views." + name + ": " + e.detail(), "Correct the view's query.", e);
        }
    }

    /** A subscription that the application declares. */
    public record Declared(Plan plan, Recipient recipient) {}

    private record Prepared(SourceDatabase database, EngineSettings engine, DatabaseAccess access) {}
}
