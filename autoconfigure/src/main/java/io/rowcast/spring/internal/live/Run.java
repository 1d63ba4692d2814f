package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.engine.Query;
import io.rowcast.engine.Request;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** The steps by which a subscription begins, between one start and one stop. Thread-safe. */
record Run(Planner planner, Delivery delivery, DatabaseAccess database, Set<Table> watched) {

    private static final Log LOG = LogFactory.getLog(Run.class);

    /** For all the steps of one subscription together. */
    Deadline deadline() {
        return Deadline.after(database.settings().startTimeout());
    }

    Plan plan(String id, MappableQuery query, Options options, Deadline deadline) {
        Plan plan = planner.plan(id, query, options, deadline);
        List<Table> unwatched = plan.description().tables().stream()
                .filter(table -> !watched.contains(table))
                .toList();
        if (!unwatched.isEmpty()) {
            throw new RowcastException(
                    "NOT_WATCHED",
                    "the query reads " + unwatched + ", whose changes are not captured. Add "
                            + (unwatched.size() == 1 ? "it" : "them") + " to rowcast.source.tables",
                    null);
        }
        return plan;
    }

    void checkUntrusted(Query query, Deadline deadline) {
        database.questions().ask(deadline, reader -> {
            reader.checkUntrusted(query, watched);
            return true;
        });
    }

    /** The change stream shows every row, whatever a policy would let the client see. */
    void refuseRowSecurity(Plan plan, Deadline deadline) {
        List<Table> guarded = database.questions()
                .ask(
                        deadline,
                        reader -> reader.withRowSecurity(plan.description().tables()));
        if (!guarded.isEmpty()) {
            throw new RowcastException(
                    "ROW_SECURITY", guarded + " has row security, which Rowcast cannot apply for a client", null);
        }
    }

    /** Registers it from now on. One that starts from a read must then be {@linkplain #awaitStart awaited}. */
    <L extends Lane> L register(Plan plan, Deadline deadline, Function<Request, L> opener) {
        log(plan);
        if (plan.options().eviction().needsTime()) {
            delivery.keepTime();
        }
        return opener.apply(
                plan.startsFromRead() && !plan.mayJoin()
                        ? plan.request()
                        : plan.request().after(database.questions().fence(deadline)));
    }

    /** Unless it starts from a read, it has no fence, so that it gets what the slot has kept. */
    Lane declare(Plan plan, Recipient recipient, Deadline deadline) {
        if (plan.startsFromRead()) {
            return register(plan, deadline, request -> delivery.declare(request, recipient, true));
        }
        log(plan);
        return delivery.declare(plan.request(), recipient, false);
    }

    /** Returns once no later commit can be missed, or taken for part of its first state. Otherwise it closes the lane. */
    void awaitStart(Plan plan, Lane lane, Deadline deadline) {
        if (!plan.startsFromRead()) {
            return;
        }
        // A read that is made again sees later commits. A snapshot delivers them; without one they would be lost.
        boolean snapshot = plan.hasSnapshot();
        try {
            boolean ownRead = Waits.until(
                    deadline,
                    snapshot ? lane.started() : lane.answered(),
                    () -> Waits.unavailable("the first read of subscription '" + plan.id() + "' did not "
                            + (snapshot ? "begin" : "end") + " within"
                            + " rowcast.reads.start-timeout. Raise that, or rowcast.reads.connections"));
            if (!ownRead) {
                // One that joins a kept result starts with the first commit past its fence, and there may be no other.
                delivery.nudge(deadline);
            }
        } catch (RuntimeException e) {
            lane.close();
            throw e;
        }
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
