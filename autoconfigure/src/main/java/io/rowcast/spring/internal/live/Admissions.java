package io.rowcast.spring.internal.live;

import io.rowcast.Change;
import io.rowcast.RowcastException;
import io.rowcast.engine.Fence;
import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.durable.Claims;
import io.rowcast.spring.internal.durable.Definitions;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Roster;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.plan.Plan;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Makes and edits durable subscriptions. For a turn of the engine in which no transaction is open. */
final class Admissions {

    private static final Log LOG = LogFactory.getLog(Admissions.class);

    private static final String UNSEEN_RESET =
            "its edited query could not go on from its stored position, and it does not take the RESET that says so";

    private static final String RULES_CHANGED = "its caller's rules have changed, so its backlog is discarded";

    private final Run run;
    private final Claims claims;
    private final Roster roster;
    private final Definitions definitions;

    Admissions(Run run, Keeper keeper) {
        this.run = run;
        this.claims = keeper.claims();
        this.roster = keeper.roster();
        this.definitions = keeper.definitions();
    }

    static RowcastException duplicate(String id) {
        return new RowcastException("DUPLICATE_ID", "'" + id + "' is the id of another subscription", null);
    }

    /** @param fence null for one that gets all that the source has yet to send */
    Member create(SubscriptionEngine engine, Plan plan, Terms terms, @Nullable Supplier<Fence> fence) {
        if (run.delivery().hasLane(plan.id())) {
            throw duplicate(plan.id());
        }
        Request request = fence == null || !plan.needsFence()
                ? plan.request()
                : plan.request().after(fence.get());
        Member member = roster.create(plan.id(), terms, definitions.stateOf(terms));
        try {
            register(engine, member, plan, request);
        } catch (RuntimeException e) {
            roster.delete(engine, member);
            throw e;
        }
        return member;
    }

    /** Whether it would deliver the same batches under these terms. */
    boolean isServedAlike(Member member, Terms terms) {
        return member.state().equals(definitions.stateOf(terms))
                && member.terms().hasOptionsOf(terms);
    }

    /** Brings a running subscription to these terms and rules, or lets a refused one go on. */
    void update(SubscriptionEngine engine, Member member, Plan plan, Terms terms, Supplier<Fence> fence) {
        if (member.wasRefused()) {
            run.delivery().report(roster.record(member, roster.gap(Restorer.WAS_REFUSED)));
            replace(engine, member, plan, terms, true, fence);
        } else if (!isServedAlike(member, terms)) {
            replace(
                    engine,
                    member,
                    plan,
                    terms,
                    !member.tables().containsAll(plan.description().tables()),
                    fence);
        } else if (redefine(member, terms) && plan.hasSnapshot()) {
            roster.reset(engine, member);
        }
        roster.authorise(member, plan.rulesVersion());
    }

    /** For terms with the same state. Returns whether its consumer must now be given something else. */
    boolean redefine(Member member, Terms terms) {
        Terms old = member.terms();
        boolean edited = !old.hasOptionsOf(terms) || !Objects.equals(old.topic(), terms.topic());
        if (edited
                || old.owner() != terms.owner()
                || !old.options().audience().equals(terms.options().audience())) {
            roster.define(member, terms, member.state());
        }
        return edited;
    }

    /**
     * Registers it anew under its old number, to go on from where the engine is.
     *
     * @param missed whether the source may have left out changes that it needs
     */
    void replace(
            SubscriptionEngine engine, Member member, Plan plan, Terms terms, boolean missed, Supplier<Fence> fence) {
        // A snapshot begins with a RESET by itself. What starts from a read without one skips all that the read saw.
        boolean discards = member.terms().rules() != terms.rules();
        boolean reset =
                missed || discards || (!plan.hasSnapshot() && (plan.startsFromRead() || member.mayBeOwedChanges()));
        // New rules must not judge what was committed under the old ones.
        boolean fenced = plan.needsFence() && (missed || discards || plan.startsFromRead());
        Request request = fenced ? plan.request().after(fence.get()) : plan.request();
        if (discards) {
            LOG.debug("Subscription '" + member.id() + "' starts again, because its caller's rules have changed");
        } else if (!isServedAlike(member, terms)) {
            LOG.info("Subscription '" + member.id() + "' has been edited. After its backlog it goes on from "
                    + run.delivery().position() + (reset || plan.hasSnapshot() ? ", with a RESET" : ""));
        }
        roster.unregister(engine, member);
        if (discards) {
            roster.discardBacklog(member);
        }
        roster.define(member, terms, definitions.stateOf(terms));
        try {
            register(engine, member, plan, request);
        } catch (RowcastException e) {
            run.delivery().report(roster.refuse(member, e));
            throw e;
        }
        if (discards && !plan.hasSnapshot() && !member.hasGap()) {
            run.delivery().report(roster.record(member, roster.gap(RULES_CHANGED)));
        }
        if (reset && !plan.hasSnapshot() && !terms.options().kinds().contains(Change.Kind.RESET) && !member.hasGap()) {
            run.delivery().report(roster.record(member, roster.gap(UNSEEN_RESET)));
        }
        if (reset) {
            roster.reset(engine, member);
        }
        if (plan.mayJoin()) {
            // One that joins a kept result starts with the first commit past its fence, and there may be no other.
            run.delivery().nudgeSoon();
        }
        claims.renew(member);
    }

    private void register(SubscriptionEngine engine, Member member, Plan plan, Request request) {
        run.announce(plan);
        roster.register(engine, member, request, plan.description().tables());
        roster.authorise(member, plan.rulesVersion());
    }
}
