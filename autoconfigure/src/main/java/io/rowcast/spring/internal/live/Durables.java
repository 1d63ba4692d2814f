package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Fence;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.delivery.Start;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.DurableSettings;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Roster;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.ledger.Courier;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.store.Store;
import io.rowcast.spring.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.function.SingletonSupplier;

/** The durable subscriptions, from one start to one stop. Without any, and without a store, it opens none. Thread-safe. */
final class Durables {

    private static final Log LOG = LogFactory.getLog(Durables.class);

    private static final String PUT_BACK = "the store has been put back to an earlier state";

    private final Run run;
    private final Capture capture;
    private final StoreHandle store;
    private final StoredFormat format;
    private final DurableSettings settings;
    private final BeanFactory beans;
    private volatile @Nullable Keeper keeper;
    private boolean startsInStream;

    Durables(
            Run run,
            Capture capture,
            StoreHandle store,
            StoredFormat format,
            DurableSettings settings,
            BeanFactory beans) {
        this.run = run;
        this.capture = capture;
        this.store = store;
        this.format = format;
        this.settings = settings;
        this.beans = beans;
    }

    /**
     * Loads the store, which must be open, and reconciles it with what is declared. Returns once that is stored, and none of
     * them can miss a later commit.
     *
     * @param lastRevision the highest that this application has seen the store at
     */
    void start(List<Declared> declared, List<Declared> sessionBound, long lastRevision) {
        Store opened = store.open();
        boolean putBack = opened.head().revision() < lastRevision;
        Keeper.Claimed claimed = Keeper.Claimed.of(opened);
        if (store.hasMoved(claimed.head())) {
            throw new SetupException(
                    "Another instance has committed to the store while this one was starting.",
                    "Run one instance at a time, and start this one again.");
        }
        if (putBack && capture.gap() == null) {
            LOG.error("GAP: " + PUT_BACK);
        }
        String gap = putBack ? PUT_BACK : capture.gap();
        // Earlier releases kept a listener's place in the slot alone.
        boolean fromSlot = claimed.head().position() == null && capture.slotExisted() && gap == null;
        if (fromSlot && !declared.isEmpty()) {
            LOG.warn(
                    "The store is new, but the replication slot is not. If this application has had a store before,"
                            + " check rowcast.store.url: what that one had not delivered is missing, and sequences start again");
        }
        Supplier<Fence> fence =
                SingletonSupplier.of(() -> run.database().questions().fence(run.deadline()));
        List<Admitted> starting = new ArrayList<>();
        Keeper started = run.delivery().turns().call(engine -> {
            Keeper made = attach(claimed);
            new Restorer(engine, run, made, capture, declared).run(gap, fence);
            sessionBound.forEach(one -> requireNotStored(made, one));
            for (Declared one : declared) {
                Plan plan = one.plan();
                Member member = made.roster().find(one.id());
                boolean isNew = member == null;
                if (member == null) {
                    member = new Admissions(run, made)
                            .create(engine, plan, one.terms(), fromSlot && !plan.startsFromRead() ? null : fence);
                    if (putBack) {
                        run.delivery()
                                .report(made.roster()
                                        .record(member, made.roster().gap(PUT_BACK)));
                        made.roster().reset(engine, member);
                    }
                }
                if (isNew || engine.awaitsRead(one.id())) {
                    starting.add(new Admitted(plan, watch(engine, member)));
                }
            }
            return made;
        });
        keeper = started;
        started.start();
        started.awaitStoredHoweverLarge(run.deadline());
        Deadline deadline = run.deadline();
        starting.forEach(one -> run.awaitStart(one.plan(), one.start(), deadline));
        if (starting.stream()
                .anyMatch(one -> one.plan().startsFromRead() && !one.plan().hasSnapshot())) {
            // What it starts from is delivered to nobody, so another read would not do as well.
            started.awaitStoredHoweverLarge(deadline);
        }
        startsInStream = starting.stream().anyMatch(one -> one.plan().startsUnseenInStream());
    }

    /** Follows the source's start, on the same thread. Until it returns, a stop could make a new subscription start later. */
    void awaitStartsInStream() {
        Keeper open = keeper;
        if (open == null || !startsInStream) {
            return;
        }
        try {
            run.delivery().awaitCapture(run.deadline());
            open.awaitStoredHoweverLarge(run.deadline());
        } catch (RowcastException e) {
            // A long backlog of the others must not keep the application from starting.
            LOG.warn("New durable subscriptions start once capture has caught up, and would miss what is committed"
                    + " meanwhile if the application stopped before then: " + e.detail());
        }
    }

    /** Claims the declared subscriptions, and those of the application that have a topic. */
    void deliver(List<Declared> declared) {
        Keeper open = keeper;
        if (open != null) {
            run.delivery().turns().run(engine -> {
                declared.forEach(
                        one -> claim(open, Objects.requireNonNull(find(one.id())), one.plan(), one.recipient(), false));
                open.roster()
                        .all()
                        .filter(member -> member.terms().owner() == Terms.Owner.APPLICATION
                                && member.terms().topic() != null)
                        .forEach(member -> claimTopic(open, member));
            });
        }
    }

    /** Null while no store is open. */
    @Nullable
    Keeper keeper() {
        return keeper;
    }

    /**
     * Makes, edits or finds a subscription, and claims it. Returns once it is stored and no later commit can be missed.
     *
     * @param recipient null for a topic or a client
     */
    Handle subscribe(Plan plan, Terms terms, @Nullable Recipient recipient, Deadline deadline) {
        if (terms.topic() != null) {
            Hub.outlets(beans);
        }
        // A bind that cannot be stored is refused before a store is made for it.
        format.write(terms.query());
        Keeper open = open();
        // Not in the turn, which must not wait for the database.
        Fence fence = plan.needsFence() ? run.database().questions().fence(deadline) : null;
        Subscribed subscribed = run.delivery().betweenTransactions(deadline, engine -> {
            Admissions admissions = new Admissions(run, open);
            Member known = open.roster().find(plan.id());
            if (known != null) {
                makeWay(open, admissions, known, terms);
                admissions.update(engine, known, plan, terms, () -> Objects.requireNonNull(fence));
                Start start = engine.awaitsRead(plan.id()) ? watch(engine, known) : null;
                return new Subscribed(claim(open, known, plan, recipient, false), start);
            }
            Member member = admissions.create(engine, plan, terms, () -> Objects.requireNonNull(fence));
            try {
                return new Subscribed(claim(open, member, plan, recipient, true), watch(engine, member));
            } catch (RuntimeException e) {
                open.roster().delete(engine, member);
                throw e;
            }
        });
        Handle handle = subscribed.handle();
        run.rules().admitted(plan);
        try {
            if (subscribed.start() != null) {
                run.awaitStart(plan, subscribed.start(), deadline);
            }
            if (handle.isNew() && plan.startsUnseenInStream()) {
                // Otherwise it would be read again after a crash, and take later commits for its first state.
                run.delivery().awaitCapture(deadline);
            }
            open.awaitStored(deadline);
            return handle;
        } catch (RuntimeException e) {
            handle.release();
            if (handle.isNew()) {
                run.delivery().turns().run(engine -> open.roster().delete(engine, handle.member()));
            }
            throw e;
        }
    }

    /** Claims a client's as it is. Null if it has been deleted. */
    @Nullable
    Handle pull(Member member, Plan plan) {
        Keeper open = open();
        return run.delivery()
                .turns()
                .call(engine -> Optional.of(member)
                        .filter(open.roster()::contains)
                        .map(same -> claim(open, member, plan, null, false)))
                .orElse(null);
    }

    /** Changes something in a turn, and returns once that is stored. */
    <T> T change(BiFunction<SubscriptionEngine, Roster, T> change) {
        Keeper open = open();
        Deadline deadline = run.deadline();
        T outcome = run.delivery().betweenTransactions(deadline, engine -> change.apply(engine, open.roster()));
        open.awaitStored(deadline);
        return outcome;
    }

    void delete(Member member) {
        change((engine, roster) -> {
            roster.delete(engine, member);
            return member;
        });
    }

    /** Lets one go on that has stopped collecting. */
    void resume(Member member) {
        Plan plan = member.wasRefused() ? run.watchingAll().plan(member) : null;
        Fence fence = plan == null ? null : run.database().questions().fence(run.deadline());
        change((engine, roster) -> {
            if (plan != null && member.wasRefused() && roster.contains(member)) {
                readmit(engine, member, plan, () -> Objects.requireNonNull(fence));
            }
            roster.resume(engine, member);
            roster.retainAgain(engine, member);
            return member;
        });
    }

    /** Brings a stored subscription to the rules of a new plan. For a turn in which no transaction is open. */
    void readmit(SubscriptionEngine engine, Member member, Plan plan, Supplier<Fence> fence) {
        Keeper open = open();
        Terms terms = member.terms().under(plan.rules());
        boolean regainsTopic = member.wasRefused() && terms.owner() == Terms.Owner.APPLICATION && terms.topic() != null;
        if (regainsTopic) {
            // A claim that was made while it was refused does not know its tables.
            open.claims().revoke(member);
        }
        new Admissions(run, open).update(engine, member, plan, terms, fence);
        if (regainsTopic) {
            claimTopic(open, member);
        }
    }

    @Nullable
    Member find(String id) {
        Keeper open = keeper;
        return open == null ? null : open.roster().find(id);
    }

    Run run() {
        return run;
    }

    private static void requireNotStored(Keeper open, Declared sessionBound) {
        if (open.roster().find(sessionBound.id()) != null) {
            throw new SetupException(
                    "DUPLICATE_ID: subscription '" + sessionBound.id()
                            + "' has the scope INSTANCE, but a durable one is stored under that id.",
                    "Give it another id. The stored one can then be deleted with DurableSubscriptions.delete.");
        }
    }

    private void claimTopic(Keeper open, Member member) {
        try {
            open.claims().share(member, () -> topicCourier(open, member));
        } catch (RowcastException e) {
            run.delivery()
                    .report(new SubscriptionFailure(
                            member.id(), e.code(), e.detail(), run.delivery().position()));
        }
    }

    private Handle claim(Keeper open, Member member, Plan plan, @Nullable Recipient recipient, boolean isNew) {
        Terms terms = member.terms();
        Claim claim = open.claims().share(member, () -> {
            if (terms.topic() != null) {
                return topicCourier(open, member);
            }
            return recipient == null
                    ? open.couriers().pull(member.number(), member.id())
                    : open.couriers()
                            .claim(
                                    member.number(),
                                    recipient,
                                    plan.description().columns(),
                                    member.editedAfter(),
                                    terms.owner() == Terms.Owner.DECLARATION);
        });
        return new Handle(this, open, member, claim, plan, isNew);
    }

    private Courier topicCourier(Keeper open, Member member) {
        String topic = Objects.requireNonNull(member.terms().topic());
        return open.couriers()
                .claim(member.number(), member.id(), Hub.outlets(beans).open(member.id(), topic, member.tables()));
    }

    /** Refuses unless the stored subscription may be claimed under these terms. */
    private static void makeWay(Keeper open, Admissions admissions, Member known, Terms terms) {
        Terms stored = known.terms();
        if (!stored.hasCallerOf(terms)) {
            throw Admissions.duplicate(known.id());
        }
        boolean alike = admissions.isServedAlike(known, terms.under(stored.rules()));
        if (stored.owner() == Terms.Owner.CLIENT || terms.owner() == Terms.Owner.CLIENT) {
            if (stored.owner() != terms.owner() || !alike) {
                throw Admissions.duplicate(known.id());
            }
        } else if (stored.owner() == Terms.Owner.APPLICATION && stored.topic() != null) {
            // The start has claimed it, without being asked.
            if (!alike || !stored.topic().equals(terms.topic())) {
                open.claims().revoke(known);
            }
        } else if (known.claim() != null) {
            throw Admissions.duplicate(known.id());
        }
    }

    private Start watch(SubscriptionEngine engine, Member member) {
        return run.delivery().starts().watch(engine, Objects.requireNonNull(member.registration()));
    }

    private Keeper attach(Keeper.Claimed claimed) {
        run.delivery().requireCapture();
        Keeper made = new Keeper(claimed, run.delivery(), capture, format, settings, run.database());
        run.delivery().attach(made);
        return made;
    }

    private Keeper open() {
        Keeper open = keeper;
        return open == null ? openNewStore() : open;
    }

    private synchronized Keeper openNewStore() {
        Keeper open = keeper;
        if (open != null) {
            return open;
        }
        try {
            Store opened = store.open();
            if (opened.head().position() != null || !store.hasOwnSecret()) {
                String reason = "a store has appeared that this instance did not make";
                capture.restart(reason);
                throw Waits.unavailable("Rowcast is starting again, because " + reason);
            }
            Keeper.Claimed claimed = Keeper.Claimed.of(opened);
            open = run.delivery().turns().call(engine -> {
                Keeper made = attach(claimed);
                made.start();
                return made;
            });
            keeper = open;
            return open;
        } catch (StoreException | SetupException e) {
            throw new RowcastException("UNAVAILABLE", "the store could not be opened: " + e.getMessage(), e);
        }
    }

    private record Admitted(Plan plan, Start start) {}

    /** @param start null if it has started before */
    private record Subscribed(Handle handle, @Nullable Start start) {}
}
