package io.rowcast.spring.internal.live;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.engine.Query;
import io.rowcast.engine.Request;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.Heirs;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.Start;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.jpa.SqlQuery;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.plan.Planner;
import io.rowcast.spring.internal.plan.Translated;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Rules;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Role;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The steps by which a subscription begins, between one start and one stop. Thread-safe.
 *
 * @param watched the tables that a query may read
 * @param captured those that a policy may read
 */
record Run(
        Planner planner,
        Delivery delivery,
        DatabaseAccess database,
        RuleWatch rules,
        Set<Table> watched,
        Set<Table> captured,
        Role role) {

    private static final Log LOG = LogFactory.getLog(Run.class);

    /** For all the steps of one subscription together. */
    Deadline deadline() {
        return Deadline.after(database.settings().startTimeout());
    }

    Plan plan(String id, MappableQuery query, Options options, Deadline deadline) {
        return requireWatched(planner.plan(id, query, options, deadline));
    }

    /** The same, under rules that have been read already. */
    Plan plan(String id, MappableQuery query, Options options, Rules known, Deadline deadline) {
        return requireWatched(planner.plan(id, query, options, known, deadline));
    }

    /** As {@link Planner#planAgain}. */
    Plan planAgain(String id, MappableQuery query, Options options, Deadline deadline) {
        return requireWatched(planner.planAgain(id, query, options, deadline));
    }

    /** As {@link Planner#check}. */
    void check(MappableQuery query, Options options) {
        requireWatched(planner.check(Translated.newId(), query, options, deadline()));
    }

    private Plan requireWatched(Plan plan) {
        requireAmong(BRIDGE.ownTables(plan.description()), watched, "the query reads ");
        requireAmong(plan.description().tables(), captured, "the policies of the query's tables read ");
        return plan;
    }

    private static void requireAmong(List<Table> tables, Set<Table> allowed, String reader) {
        List<Table> unwatched =
                tables.stream().filter(table -> !allowed.contains(table)).toList();
        if (!unwatched.isEmpty()) {
            throw new RowcastException(
                    "NOT_WATCHED",
                    reader + unwatched + ", whose changes are not captured. Add "
                            + (unwatched.size() == 1 ? "it" : "them") + " to rowcast.source.tables",
                    null);
        }
    }

    /** As it is stored. */
    Plan plan(Member member) {
        return plan(member, database.rules().read(deadline()));
    }

    Plan plan(Member member, Rules known) {
        Terms terms = member.terms();
        return plan(member.id(), new SqlQuery(terms.query(), Optional::empty), terms.options(), known, deadline());
    }

    /** For stored subscriptions, which keep their tables captured. */
    Run watchingAll() {
        return new Run(planner, delivery, database, rules, captured, captured, role);
    }

    void checkUntrusted(Query query, @Nullable Caller caller, Deadline deadline) {
        database.questions().ask(deadline, reader -> {
            reader.checkUntrusted(query, watched, caller);
            return true;
        });
    }

    /** Registers it from now on. One that starts from a read must then be {@linkplain #awaitStart awaited}. */
    <L extends Lane> L register(Plan plan, Deadline deadline, Function<Request, L> opener) {
        return delivery.appetite().whileUsing(() -> registerFed(plan, deadline, opener));
    }

    private <L extends Lane> L registerFed(Plan plan, Deadline deadline, Function<Request, L> opener) {
        role.demand(deadline);
        announce(plan);
        boolean fenced = !inherits(plan) && plan.needsFence();
        L lane = opener.apply(fenced ? plan.request().after(database.questions().fence(deadline)) : plan.request());
        lane.admitAs(plan.request(), plan.rules());
        lane.serve(plan.query().query(), plan.description().access());
        rules.add(plan, lane);
        return lane;
    }

    /** Whether it goes on where it was before a restart, if it is registered now. */
    boolean inherits(Plan plan) {
        Heirs heirs = delivery.heirs();
        return heirs != null && heirs.expect(plan.id(), plan.description(), plan.inspected(), plan.rules());
    }

    /** Call before it is registered. */
    void announce(Plan plan) {
        log(plan);
        if (plan.options().eviction().needsTime()) {
            delivery.keepTime();
        }
    }

    /** As for a {@link Start}, but a refusal closes the lane. */
    void awaitStart(Plan plan, Lane lane, Deadline deadline) {
        try {
            awaitStart(plan, lane.start(), deadline);
        } catch (RuntimeException e) {
            lane.close();
            throw e;
        }
    }

    /** Returns once no later commit can be missed, or taken for part of its first state. */
    void awaitStart(Plan plan, Start start, Deadline deadline) {
        if (!plan.startsFromRead()) {
            return;
        }
        Runnable later = () -> awaitStart(plan, start, deadline());
        if (plan.description().tier() == Tier.RETAIN && plan.hasSnapshot() && isStillLoading(start, deadline, later)) {
            return;
        }
        // A read that is made again sees later commits. A snapshot delivers them; without one they would be lost.
        boolean snapshot = plan.hasSnapshot();
        CompletableFuture<Boolean> awaited = snapshot ? start.begun() : start.answered();
        if (delivery.earlyWaits().putsOff(awaited, deadline, later)) {
            return;
        }
        boolean ownRead = Waits.until(
                deadline,
                awaited,
                () -> Waits.unavailable("the first read of subscription '" + plan.id() + "' did not "
                        + (snapshot ? "begin" : "end") + " within"
                        + " rowcast.reads.start-timeout. Raise that, or rowcast.reads.connections"));
        if (!ownRead && plan.description().tier() != Tier.RETAIN) {
            // One that joins a kept result starts with the first commit past its fence, and there may be no other.
            delivery.nudge(deadline);
        }
    }

    /** Waits for all of its reads, since the last decides what the snapshot has. Tables that take longer fail nothing. */
    private boolean isStillLoading(Start start, Deadline deadline, Runnable later) {
        // The other half is for the steps that follow.
        Deadline patience = Deadline.after(Duration.ofMillis(deadline.remainingMillis() / 2));
        return delivery.earlyWaits().putsOff(start.answered(), patience, later)
                || (!Waits.isDoneBy(patience, start.answered()) && start.begun().isDone());
    }

    private static void log(Plan plan) {
        if (LOG.isDebugEnabled()) {
            String reason = plan.description().reason();
            LOG.debug(
                    "Subscription '" + plan.id() + "' is " + plan.description().tier()
                            + (reason == null ? " by " + plan.description().access() : " (" + reason + ")") + ": "
                            + plan.query().query().sql());
        }
    }
}
