package io.rowcast.spring.internal.live;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.engine.Column;
import io.rowcast.engine.Fence;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.definition.Audience;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.durable.Fault;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Roster;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.plan.OwnReads;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.read.Rules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Authorises the subscriptions under one version of the rules: each goes on, starts again or ends. For one thread. */
final class Review {

    private static final String RULES_UNKNOWN = "RULES_UNKNOWN";

    /** They say nothing about the subscription, which stays held until the next review. */
    private static final Set<String> PASSING = Set.of("UNAVAILABLE", "READ_TIMEOUT", "INTERRUPTED");

    private static final int MEMBERS_PER_TURN = 1000;

    private final Durables durables;
    private final Run run;
    private final Delivery delivery;
    private final Map<Lane, Plan> lanes;
    private final Rules rules;
    private final boolean protectsAnyTable;
    private final Map<Reading, Long> digests = new HashMap<>();
    private final Supplier<Fence> fence;

    private Review(Durables durables, Map<Lane, Plan> lanes, Rules rules) {
        this.durables = durables;
        this.run = durables.run();
        this.delivery = run.delivery();
        this.lanes = lanes;
        this.rules = rules;
        this.protectsAnyTable = BRIDGE.protectsAnyTable(rules.access());
        this.fence = SingletonSupplier.of(() -> run.database().questions().fence(run.deadline()));
    }

    /** @param lanes each with its plan, which is replaced when it has been authorised again */
    static void run(Durables durables, Map<Lane, Plan> lanes) {
        Run run = durables.run();
        Rules rules = run.database().rules().recent();
        if (rules != null) {
            new Review(durables, lanes, rules).all();
            return;
        }
        Fault doubt = unknownRules(run);
        lanes.forEach((lane, plan) -> lane.explainHold(doubt.of(plan.id())));
        members(durables).forEach(member -> rosterOf(durables).explainHold(member, doubt));
    }

    /** First those that need no plan, so that they do not wait for the others. */
    private void all() {
        List<Runnable> replans = new ArrayList<>();
        lanes.forEach((lane, plan) -> {
            if (plan.rulesVersion() >= rules.version()) {
                return;
            }
            if (isUnaffected(plan.options().audience(), plan.description().tables(), plan.rules(), plan.inspected())) {
                release(lane, plan.under(rules));
            } else {
                replans.add(() -> replan(lane, plan));
            }
        });
        Iterator<Member> due = members(durables).filter(this::isDue).iterator();
        while (due.hasNext()) {
            delivery.turns().run(engine -> {
                for (int i = 0; i < MEMBERS_PER_TURN && due.hasNext(); i++) {
                    Member member = due.next();
                    if (isUnaffected(member)) {
                        rosterOf(durables).authorise(member, Math.max(member.clearedUnder(), rules.version()));
                    } else {
                        replans.add(() -> replan(member));
                    }
                }
            });
        }
        replans.forEach(Runnable::run);
    }

    private boolean isDue(Member member) {
        return member.clearedUnder() < rules.version();
    }

    private boolean isUnaffected(Member member) {
        Registration registration = member.registration();
        Terms terms = member.terms();
        return registration != null
                && isUnaffected(
                        terms.options().audience(), member.tables(), terms.rules(), registration.tier() == Tier.REREAD);
    }

    /** Only the database knows all that an inspected query needs a grant on, such as its views. */
    private boolean isUnaffected(Audience audience, List<Table> tables, long digest, boolean mayBeInspected) {
        Caller caller = audience.caller();
        if (caller == null) {
            return !(mayBeInspected && protectsAnyTable) && OwnReads.objection(audience, tables, rules) == null;
        }
        return !mayBeInspected
                && digest
                        == digests.computeIfAbsent(
                                new Reading(caller.role(), tables),
                                first -> BRIDGE.digest(rules.access(), first.role(), first.tables()));
    }

    private void replan(Lane lane, Plan former) {
        try {
            Plan plan = run.plan(former.id(), former.query(), former.options(), rules, run.deadline());
            if (plan.rules() == former.rules()) {
                release(lane, former.under(rules));
                return;
            }
            if (!namesOf(plan).equals(namesOf(former))) {
                throw new RowcastException("GAP", "its rules have changed, and so have the query's columns", null);
            }
            // New rules must not judge what was committed under the old ones.
            Request request = plan.needsFence() ? plan.request().after(fence.get()) : plan.request();
            delivery.betweenTransactions(run.deadline(), engine -> {
                delivery.replace(engine, lane, request, plan.hasSnapshot());
                return lane;
            });
            if (plan.mayJoin()) {
                delivery.nudgeSoon();
            }
            release(lane, plan);
        } catch (RowcastException e) {
            if (PASSING.contains(e.code())) {
                lane.explainHold(doubt(run, e.detail()).of(former.id()));
            } else {
                delivery.deny(lane, e);
            }
        }
    }

    private void release(Lane lane, Plan plan) {
        lanes.replace(lane, plan);
        lane.serve(plan.query().query(), plan.description().access());
        lane.release();
    }

    private void replan(Member member) {
        Terms terms = member.terms();
        try {
            Plan plan = run.watchingAll().plan(member, rules);
            Fence now = plan.needsFence() ? fence.get() : null;
            delivery.betweenTransactions(run.deadline(), engine -> {
                if (isStillDue(member, terms)) {
                    durables.readmit(engine, member, plan, () -> Objects.requireNonNull(now));
                }
                return member;
            });
        } catch (RowcastException e) {
            if (PASSING.contains(e.code())) {
                rosterOf(durables).explainHold(member, doubt(run, e.detail()));
            } else {
                refuse(member, terms, e);
            }
        }
    }

    private void refuse(Member member, Terms terms, RowcastException cause) {
        Roster roster = rosterOf(durables);
        delivery.betweenTransactions(run.deadline(), engine -> {
            if (isStillDue(member, terms)) {
                boolean isNews = !cause.code().equals(member.refusalCode());
                roster.unregister(engine, member);
                if (isNews) {
                    delivery.report(roster.refuse(member, cause));
                }
                roster.authorise(member, rules.version());
            }
            return member;
        });
    }

    /** Somebody may have subscribed to it, or deleted it, while it was being planned. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isStillDue(Member member, Terms planned) {
        return member.terms() == planned && isDue(member) && rosterOf(durables).contains(member);
    }

    private static List<String> namesOf(Plan plan) {
        return plan.description().columns().stream().map(Column::name).toList();
    }

    static boolean isPassing(RowcastException refusal) {
        return PASSING.contains(refusal.code());
    }

    static Fault unknownRules(Run run) {
        return doubt(
                run,
                "they could not be read for longer than rowcast.reads.rules-max-age: "
                        + run.database().rules().whyUnknown());
    }

    static Fault doubt(Run run, String reason) {
        return new Fault(
                RULES_UNKNOWN,
                "its changes are held back until it is known what grants and policies allow, and " + reason,
                run.delivery().position());
    }

    private static Stream<Member> members(Durables durables) {
        Keeper keeper = durables.keeper();
        return keeper == null ? Stream.empty() : keeper.roster().all().filter(Member::dependsOnRules);
    }

    private static Roster rosterOf(Durables durables) {
        return Objects.requireNonNull(durables.keeper()).roster();
    }

    private record Reading(@Nullable String role, List<Table> tables) {}
}
