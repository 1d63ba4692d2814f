package io.rowcast.spring.internal.plan;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.RowcastException;
import io.rowcast.engine.AccessRules;
import io.rowcast.engine.Inspection;
import io.rowcast.engine.Query;
import io.rowcast.engine.QueryDescription;
import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Rules;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.SourceDatabase;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds how a query can be served: by the engine alone, or else by the database. It takes no turn. Thread-safe. */
public final class Planner {

    public static final String NEEDS_REREAD = "NEEDS_REREAD";

    /** Refusals that the database may not share: it knows views, and more syntax and types than the engine. */
    private static final Set<String> DOUBTFUL =
            Set.of(NEEDS_REREAD, "INVALID_SQL", "TYPE_MISMATCH", "UNKNOWN_TABLE", "UNKNOWN_COLUMN");

    /** Where the database agrees, the engine's message is the one that suggests what was meant. */
    private static final Set<String> BETTER_FROM_ENGINE = Set.of("TYPE_MISMATCH", "UNKNOWN_TABLE", "UNKNOWN_COLUMN");

    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(2);
    private static final Duration BETWEEN_INSPECTIONS = Duration.ofMillis(300);

    private final SubscriptionEngine engine;
    private final DatabaseAccess database;
    private final Set<Table> withoutOldKeys;
    private final SourceDatabase source;
    private final ViewWatch views;

    /** Null until changes flow. */
    private volatile @Nullable Guard stale;

    public Planner(
            SubscriptionEngine engine,
            DatabaseAccess database,
            Set<Table> withoutOldKeys,
            SourceDatabase source,
            ViewWatch views) {
        this.source = source;
        this.views = views;
        this.withoutOldKeys = withoutOldKeys;
        this.engine = engine;
        this.database = database;
    }

    /** Refuses with {@link #NEEDS_REREAD} only if allowing REREAD would serve the query. */
    public Plan plan(String id, MappableQuery query, Options options, Deadline deadline) {
        return plan(id, query, options, database.rules().read(deadline), deadline);
    }

    /** For one that goes on from an earlier start. There may be thousands, so they share a reading of the rules. */
    public Plan planAgain(String id, MappableQuery query, Options options, Deadline deadline) {
        Rules recent = database.rules().recent();
        return plan(id, query, options, recent == null ? database.rules().read(deadline) : recent, deadline);
    }

    public ViewWatch views() {
        return views;
    }

    public void guardWith(Guard guard) {
        stale = guard;
    }

    /** The same, under rules that have been read already. */
    public Plan plan(String id, MappableQuery query, Options options, Rules rules, Deadline deadline) {
        Plan plan = serve(id, query, options, rules, deadline);
        Guard guard = stale;
        if (guard != null) {
            guard.planned(plan, deadline);
        }
        OwnReads.check(options.audience(), plan.description(), rules);
        Caller caller = options.caller();
        String role = caller == null ? null : caller.role();
        if (role != null && !rules.assumable().contains(role)) {
            database.questions().ask(deadline, reader -> {
                BRIDGE.checkRole(reader, role);
                return rules.assumable().add(role);
            });
        }
        return plan;
    }

    /** Refuses what is wrong with the query itself, whoever is to read it. The plan is not to be registered. */
    public Plan check(String id, MappableQuery query, Options options, Deadline deadline) {
        return serve(id, query, options, database.rules().read(deadline), deadline);
    }

    private Plan serve(String id, MappableQuery query, Options options, Rules rules, Deadline deadline) {
        Request request = request(id, query.query(), options, rules);
        try {
            QueryDescription description = describe(request);
            return new Plan(
                    id,
                    query,
                    options,
                    request,
                    description,
                    false,
                    digest(options, description, rules),
                    rules.version());
        } catch (RowcastException refusal) {
            Guard guard = stale;
            if (guard != null) {
                guard.refused(refusal, deadline);
            }
            if (!DOUBTFUL.contains(refusal.code())) {
                throw refusal;
            }
            Inspection inspection = inspect(request, options.caller(), refusal, deadline);
            Request reread = request.reread(inspection, refusal.detail());
            if (!source.unfit().isEmpty()) {
                requireFit(engine.describe(reread));
            }
            if (!options.allowReread()) {
                throw new RowcastException(NEEDS_REREAD, refusal.detail(), refusal);
            }
            QueryDescription description = engine.describe(reread);
            return new Plan(
                    id,
                    query,
                    options,
                    reread,
                    description,
                    true,
                    digest(options, description, rules),
                    rules.version());
        }
    }

    /** Has the database answer it, whatever the engine could. */
    public Plan reread(Plan plan, Deadline deadline) {
        if (plan.inspected()) {
            return plan;
        }
        Inspection inspection =
                inspectOnceUnlocked(plan.request(), plan.options().caller(), deadline);
        Request reread = plan.request().reread(inspection, "the database's own answer is wanted");
        QueryDescription description = engine.describe(reread);
        return new Plan(
                plan.id(), plan.query(), plan.options(), reread, description, true, plan.rules(), plan.rulesVersion());
    }

    /** The same plan for this engine, which may know of more that the source leaves out. */
    public Plan adopt(Plan plan, Deadline deadline) {
        return plan.inspected()
                ? new Plan(
                        plan.id(),
                        plan.query(),
                        plan.options(),
                        plan.request(),
                        engine.describe(plan.request()),
                        true,
                        plan.rules(),
                        plan.rulesVersion())
                : planAgain(plan.id(), plan.query(), plan.options(), deadline);
    }

    /** How the index finds a query that needs no inspection; null if that cannot be told without the database. */
    @Nullable
    public String indexOf(Query query, Options options) {
        Rules rules = database.rules().last();
        try {
            return rules == null
                    ? null
                    : engine.describe(request("", query, options, rules)).access();
        } catch (RowcastException refusal) {
            return null;
        }
    }

    /** Those of the tables that their policies read whose changes can be followed. */
    public List<Table> readByPolicies(Collection<Table> tables, Deadline deadline) {
        AccessRules rules = database.rules().read(deadline).access();
        return tables.stream()
                .flatMap(table -> BRIDGE.tablesReadByPolicies(rules, table).stream())
                .distinct()
                .filter(this::canFollow)
                .toList();
    }

    private boolean canFollow(Table table) {
        try {
            engine.describe(Query.of("select count(*) from " + table.sqlName()));
            return true;
        } catch (RowcastException refusal) {
            return false;
        }
    }

    private static long digest(Options options, QueryDescription description, Rules rules) {
        Caller caller = options.caller();
        return caller == null
                ? 0
                : BRIDGE.digest(rules.access(), caller.role(), description.tables()) ^ BRIDGE.ruleDigest(description);
    }

    private QueryDescription describe(Request request) {
        QueryDescription description = requireFit(engine.describe(request));
        if (source.lack() == SourceDatabase.Lack.ORDER) {
            throw new RowcastException(
                    NEEDS_REREAD, "the source's topics order changes only per key, and may repeat them", null);
        }
        for (Table table : description.tables()) {
            if (withoutOldKeys.contains(table)) {
                throw new RowcastException(
                        NEEDS_REREAD,
                        "changes to " + table + " do not say which row they are of, because its replica identity is an"
                                + " index that lacks part of the primary key",
                        null);
            }
        }
        return description;
    }

    private QueryDescription requireFit(QueryDescription description) {
        for (Table table : description.tables()) {
            String reason = source.unfit().get(table);
            if (reason != null) {
                throw new RowcastException("UNSUPPORTED_TABLE", reason, null);
            }
        }
        return description;
    }

    private Inspection inspect(Request request, @Nullable Caller caller, RowcastException engines, Deadline deadline) {
        try {
            Inspection inspection = inspectOnceUnlocked(request, caller, deadline);
            views.accepted(request, caller, inspection);
            return inspection;
        } catch (RowcastException databases) {
            views.refused(request, caller, databases);
            boolean agrees = databases.code().equals(engines.code());
            throw agrees && BETTER_FROM_ENGINE.contains(engines.code()) ? engines : databases;
        }
    }

    /** Waits for a lock on the caller's thread, so that other queries are inspected meanwhile. */
    private Inspection inspectOnceUnlocked(Request request, @Nullable Caller caller, Deadline deadline) {
        Deadline patience = Deadline.after(LOCK_PATIENCE);
        while (true) {
            try {
                return database.questions().ask(deadline, caller, reader -> reader.inspect(request));
            } catch (RowcastException refusal) {
                if (!refusal.code().equals("READ_TIMEOUT") || !pause(patience)) {
                    throw refusal;
                }
            }
        }
    }

    private static boolean pause(Deadline patience) {
        try {
            return patience.pause(BETWEEN_INSPECTIONS);
        } catch (InterruptedException e) {
            throw Waits.interrupted(e);
        }
    }

    /** For a query that needs no inspection. */
    public static Request request(String id, Query query, Options options, Rules rules) {
        Request request = Request.of(id, query)
                .withId(id)
                .on(options.kinds().toArray(Change.Kind[]::new))
                .withReads();
        Duration retention = options.eviction().retention();
        Duration grace = options.eviction().closeAfter();
        Caller caller = options.caller();
        request = caller == null ? request : request.as(caller, rules.access());
        request = options.snapshot() ? request.withSnapshot() : request;
        request = retention == null ? request : request.withRetention(retention);
        request = grace == null ? request : request.closeAfter(grace);
        return options.allowReread() ? request.allowReread() : request;
    }

    /** Hears of each plan and refusal, and throws if that may rest on a schema that has just changed. */
    public interface Guard {

        void planned(Plan plan, Deadline deadline);

        void refused(RowcastException refusal, Deadline deadline);
    }
}
