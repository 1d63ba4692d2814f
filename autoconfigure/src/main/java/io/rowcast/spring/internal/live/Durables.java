package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Fence;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.delivery.Legacy;
import io.rowcast.spring.internal.delivery.Start;
import io.rowcast.spring.internal.delivery.SyncWait;
import io.rowcast.spring.internal.durable.Definitions;
import io.rowcast.spring.internal.durable.DurableSettings;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Profiles;
import io.rowcast.spring.internal.durable.Roster;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.ledger.Clearances;
import io.rowcast.spring.internal.ledger.Courier;
import io.rowcast.spring.internal.ledger.Couriers;
import io.rowcast.spring.internal.ledger.Outlet;
import io.rowcast.spring.internal.ledger.ParkedChange;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.post.Address;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Store;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
    private final Branch branch;
    private volatile boolean startsInStream;
    private volatile boolean streams;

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
        this.branch = new Branch(this, run, store.post(), new Profiles(format), beans);
    }

    static RowcastException unknown(String id) {
        return new RowcastException("UNKNOWN_SUBSCRIPTION", "no durable subscription has the id '" + id + "'", null);
    }

    static <T> T fromStore(Supplier<T> question) {
        try {
            return question.get();
        } catch (StoreException e) {
            throw new RowcastException("UNAVAILABLE", String.valueOf(e.getMessage()), e);
        }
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
        // A slot that is taken over from another consumer is all that knows where the listeners go on.
        boolean fromSlot = claimed.head().position() == null && capture.slotExisted() && gap == null;
        if (fromSlot && !declared.isEmpty()) {
            LOG.warn(
                    "The store is new, but the replication slot is not. If this application has had a store before,"
                            + " check rowcast.store.url: what that one had not delivered is missing, and sequences start again");
        }
        Supplier<Fence> fence =
                SingletonSupplier.of(() -> run.database().questions().fence(run.deadline()));
        boolean hasCompany = join();
        List<Admitted> starting = new ArrayList<>();
        Keeper started = run.delivery().turns().call(engine -> {
            Keeper made = attach(claimed);
            new Restorer(engine, run, made, capture, declared, hasCompany).run(gap, fence);
            sessionBound.forEach(one -> requireNotStored(made.roster().find(one.id()), one));
            for (Declared one : declared) {
                Plan plan = one.plan();
                Member member = made.roster().find(one.id());
                boolean isNew = member == null;
                // What other instances declare has a say, so these are left to their seats.
                if (member == null ? hasCompany && !putBack : fingerprint(member.terms()) != fingerprint(one.terms())) {
                    continue;
                }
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
        streams = true;
        branch.colleagues().started();
        run.delivery().appetite().watch();
        startsInStream |= run.delivery().earlyWaits().finish();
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

    /** For a new subscription whose first state is made in the stream. One that comes before the source's start is left to that. */
    void awaitStartInStream(Deadline deadline) {
        startsInStream = true;
        if (streams) {
            run.delivery().awaitCapture(deadline);
        }
    }

    /** Serves other instances, and claims the declared subscriptions and those of the application that have a topic. */
    void deliver(List<Declared> declared, List<Declared> sessionBound) {
        join();
        branch.open();
        if (!run.role().ownsShards() && store.isOpen()) {
            // Otherwise this would fail only when it is to take the lease.
            sessionBound.forEach(one -> requireNotStored(owner().find(one.id(), run.deadline()), one));
        }
        branch.seats().takeDeclared(declared);
        Keeper open = keeper;
        if (open != null) {
            run.delivery().turns().run(engine -> open.roster().all().forEach(member -> claimIfTopic(open, member)));
        }
    }

    /** Lets listeners finish for at most this long. */
    @Nullable
    Legacy stop(Duration timeout, boolean restarts) {
        Deadline deadline = Deadline.after(timeout);
        run.rules().stop();
        branch.stop(deadline, restarts);
        return run.delivery().stop(Duration.ofMillis(deadline.remainingMillis()), restarts);
    }

    /** As {@link Seats#take}. */
    Seat take(Wish wish, @Nullable String incarnation, Deadline deadline) {
        if (wish.terms().topic() != null) {
            Hub.outlets(beans);
        }
        // An owner sees to that as it registers it.
        if (!run.role().ownsShards()
                && run.delivery().turns().call(engine -> run.delivery().hasLane(wish.id()))) {
            throw Admissions.duplicate(wish.id());
        }
        return branch.seats().take(wish, incarnation, deadline);
    }

    /** Returns once all that was committed before has been delivered: here, and by every instance if it is durable. */
    void sync(SyncWait wait) {
        if (branch.ownsCurrentThread()) {
            throw new IllegalStateException(
                    "sync was called from a listener, and would wait for that same call to return");
        }
        run.delivery().sync(wait, deadline -> {
            run.rules().catchUp(deadline);
            run.planner().views().catchUp(deadline);
        });
        branch.sync(wait);
    }

    Branch branch() {
        return branch;
    }

    Post post() {
        return store.post();
    }

    Owner owner() {
        return branch.owner();
    }

    /** Wherever it is owned, and also by the id of a declaration that is still stored under its former one. */
    @Nullable
    Member locate(String id) {
        Member member = owner().find(id, run.deadline());
        String former = member == null ? branch.seats().aliases().get(id) : null;
        return former == null ? member : owner().find(former, run.deadline());
    }

    /** As {@link #locate}. */
    Member require(String id) {
        Member member = locate(id);
        if (member == null) {
            throw unknown(id);
        }
        return member;
    }

    /** Those that this instance owns, or else those that it has claimed. */
    Stream<Member> members() {
        Keeper open = keeper;
        return open == null ? branch.standIns() : open.roster().all();
    }

    /** Only once a subscription is known to be in it. */
    Store store() {
        return fromStore(store::open);
    }

    String incarnation(Member member) {
        return Definitions.incarnation(member, store().keySecret());
    }

    /** @throws RowcastException if a bind cannot be stored */
    long fingerprint(Terms terms) {
        return new Definitions(format).fingerprint(terms);
    }

    List<ParkedChange> parked(Member member, int limit) {
        return fromStore(() -> ParkedChange.read(store().ledger(), format, member.number(), member.id(), limit));
    }

    Couriers newCouriers(Ledger ledger, Couriers.Freed freed, Clearances clearances) {
        return new Couriers(
                ledger,
                store.post(),
                format,
                settings.delivery(),
                settings.quotaBytes(),
                run.database().threads(),
                run.delivery().failures(),
                freed,
                clearances);
    }

    /** Null while no store is open, and on an instance that owns no shard. */
    @Nullable
    Keeper keeper() {
        return keeper;
    }

    /** Changes something in a turn, and returns once that is stored. */
    <T> T change(BiFunction<SubscriptionEngine, Roster, T> change) {
        Keeper open = open();
        Deadline deadline = run.deadline();
        T outcome = run.delivery().betweenTransactions(deadline, engine -> change.apply(engine, open.roster()));
        open.awaitStored(deadline);
        return outcome;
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
            claimIfTopic(open, member);
        }
    }

    /** Among those that this instance owns. */
    @Nullable
    Member find(String id) {
        Keeper open = keeper;
        return open == null ? null : open.roster().find(id);
    }

    Run run() {
        return run;
    }

    private static void requireNotStored(@Nullable Member stored, Declared sessionBound) {
        if (stored != null) {
            throw new SetupException(
                    "DUPLICATE_ID: subscription '" + sessionBound.id()
                            + "' has the scope INSTANCE, but a durable one is stored under that id.",
                    "Give it another id. The stored one can then be deleted with DurableSubscriptions.delete.");
        }
    }

    /** One of the application's that has a topic needs nobody to ask for it. */
    void claimIfTopic(Keeper open, Member member) {
        if (member.terms().owner() != Terms.Owner.APPLICATION || member.terms().topic() == null) {
            return;
        }
        try {
            open.claims().share(member, () -> topicCourier(open, member));
        } catch (RowcastException e) {
            run.delivery()
                    .report(new SubscriptionFailure(
                            member.id(), e.code(), e.detail(), run.delivery().position()));
        }
    }

    private Courier topicCourier(Keeper open, Member member) {
        String topic = Objects.requireNonNull(member.terms().topic());
        return open.couriers().claim(member.number(), member.id(), outlet(member.id(), member, topic));
    }

    Outlet outlet(String id, Member member, String topic) {
        return Hub.outlets(beans).open(id, incarnation(member), topic, member.tables());
    }

    /** Returns whether other instances are known. */
    private boolean join() {
        return branch.join(store.isOneShard() ? store.open().owned().get(0) : Address.ALL_SHARDS);
    }

    Start watch(SubscriptionEngine engine, Member member) {
        return run.delivery().starts().watch(engine, Objects.requireNonNull(member.registration()));
    }

    private Keeper attach(Keeper.Claimed claimed) {
        run.delivery().requireCapture();
        Keeper made = new Keeper(claimed, run.delivery(), capture, format, settings, run.database(), store.post());
        run.delivery().attach(made);
        return made;
    }

    Keeper open() {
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
}
