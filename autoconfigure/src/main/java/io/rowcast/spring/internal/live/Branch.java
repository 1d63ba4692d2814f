package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.delivery.SyncWait;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Profiles;
import io.rowcast.spring.internal.post.Address;
import io.rowcast.spring.internal.post.Company;
import io.rowcast.spring.internal.post.News;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.SharedCall;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/**
 * The part that one start plays among the instances: its desk if it owns shards, its stand-ins if it owns none, and the seats of
 * its application. A lone instance makes no request and starts no thread for it. Thread-safe.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails is tried again after its interval.
final class Branch implements News.Listener {

    private static final Duration LOOK_FOR_COMPANY = Duration.ofMillis(100);
    private static final Duration UPKEEP = Duration.ofSeconds(1);
    private static final Duration RECONSIDER = Duration.ofSeconds(2);
    private static final int MOST_IN_NEED = 100;

    private final Durables durables;
    private final Run run;
    private final Post post;
    private final Errands errands;
    private final Profiles profiles;
    private final LocalOwner local;
    private final RemoteOwners remote;
    private final Desk desk;
    private final StandIns standIns;
    private final Colleagues colleagues;
    private final Seats seats;
    private final SharedCall<Boolean> upkeep;
    private final SharedCall<Boolean> reseating;
    private final SharedCall<Boolean> survey;
    private final AtomicBoolean forgotten = new AtomicBoolean();

    private final AtomicBoolean joined = new AtomicBoolean();
    private volatile @Nullable Continuity continuity;
    private volatile @Nullable Address shardDuty;
    private volatile List<Member> inNeed = List.of();

    Branch(Durables durables, Run run, Post post, Profiles profiles, BeanFactory beans) {
        Threads threads = run.database().threads();
        this.durables = durables;
        this.run = run;
        this.post = post;
        this.profiles = profiles;
        this.errands = new Errands(post, run.role());
        this.local = new LocalOwner(durables, run, beans);
        this.desk = new Desk(durables, local, run, post, profiles);
        this.standIns = new StandIns(durables, run, post, this::tend);
        this.remote = new RemoteOwners(durables, post, errands, profiles, standIns);
        this.colleagues = new Colleagues(durables, this, post, errands);
        this.seats = new Seats(durables, owner(), colleagues, this::reseat);
        Upkeep steps = new Upkeep(standIns, run, post, errands, profiles);
        this.upkeep = shared("upkeep", threads, () -> steps.run(forgotten.getAndSet(false)));
        this.reseating = shared("seats", threads, seats::fillVacancies);
        this.survey =
                shared("survey", threads, () -> inNeed = remote.page("", MOST_IN_NEED, Set.of(Owner.Filter.IN_NEED)));
    }

    Owner owner() {
        return run.role().ownsShards() ? local : remote;
    }

    Seats seats() {
        return seats;
    }

    Colleagues colleagues() {
        return colleagues;
    }

    Profiles profiles() {
        return profiles;
    }

    /** For the start that has the application's listeners and clients, before it joins. */
    void represent(List<Declared> durable, Continuity kept) {
        continuity = kept;
        colleagues.introduce(durable, kept);
        post.succeed(kept.formerId);
    }

    /** Takes up its duties, unless it has. Returns whether other instances are known. */
    boolean join(int shards) {
        if (joined.compareAndSet(false, true)) {
            post.act(run.role());
            post.listen(run.role().ownsShards() ? desk : standIns);
            post.listen(this);
            if (run.role().ownsShards()) {
                shardDuty = post.serve(shards, desk);
            } else {
                run.delivery().every(UPKEEP, this::tend);
                run.delivery().every(RECONSIDER, survey::next);
            }
            if (continuity != null) {
                // It is never withdrawn: until the post is closed, nobody may decide as if this instance had left.
                post.serve(Address.APPLICATION, colleagues);
            }
            run.delivery().every(LOOK_FOR_COMPANY, post::pollIfNeeded);
            run.delivery().every(RECONSIDER, this::reseat);
        }
        return !errands.meet().isEmpty();
    }

    /** The store has been loaded. */
    void open() {
        desk.open();
    }

    Future<Boolean> tend() {
        return run.role().ownsShards() ? CompletableFuture.completedFuture(true) : upkeep.next();
    }

    Stream<Member> standIns() {
        return standIns.all().stream().map(standIn -> standIn.member);
    }

    /** Those of other owners that health names, as of a few seconds ago. */
    List<Member> inNeed() {
        return inNeed;
    }

    /** This instance's claim of a subscription, if it has one. */
    @Nullable
    Claim claimOf(String id, long number) {
        Member own = durables.find(id);
        return own == null ? standIns.claimOf(number) : own.claim();
    }

    /** Whether this thread is calling a listener or a consumer. */
    boolean ownsCurrentThread() {
        return run.delivery().ownsCurrentThread() || standIns.ownsCurrentThread();
    }

    /** Waits for what other instances own or deliver. This one has caught up by itself already. */
    void sync(SyncWait wait) {
        try {
            if (!run.role().ownsShards()) {
                remote.sync(wait.deadline());
            }
            if (post.hasCompany() || seats.hasVacancies()) {
                colleagues.awaitDelivered(wait);
            }
        } catch (RowcastException e) {
            boolean late = wait.deadline().remainingMillis()
                    <= 1 + Post.marginMillis(wait.timeout().toMillis());
            throw e.code().equals("UNAVAILABLE") && late ? wait.late(e.detail()) : e;
        }
    }

    /** Waits until what the owners have told of has been delivered, for each claim that this instance holds or stands by for. */
    void awaitDelivered(SyncWait wait) {
        run.rules().catchUp(wait.deadline());
        Supplier<String> behind = () -> "the owner of a subscription has not answered";
        while (true) {
            wait.until(tend(), behind);
            wait.until(reseat(), behind);
            if (standIns.all().stream().noneMatch(standIn -> standIn.stale)) {
                break;
            }
            errands.pause(wait.deadline(), behind.get());
        }
        try {
            Keeper keeper = durables.keeper();
            if (keeper != null) {
                keeper.awaitDelivered(wait);
            }
            for (StandIn standIn : List.copyOf(standIns.all())) {
                standIn.member.awaitDelivered(standIn.knownThrough, wait);
            }
        } catch (InterruptedException e) {
            throw Waits.interrupted(e);
        }
    }

    /** Gives up its duties, and lets its stand-ins finish by the deadline. Its claims last until the post is closed. */
    void stop(Deadline deadline, boolean restarts) {
        Continuity kept = continuity;
        if (kept != null) {
            post.beginToLeave();
            kept.formerId = post.lastId();
            Map<String, String> aliases = new HashMap<>(kept.aliases);
            aliases.putAll(seats.aliases());
            kept.aliases = aliases;
        }
        errands.stop();
        desk.close();
        colleagues.close();
        Optional.ofNullable(shardDuty).ifPresent(post::withdraw);
        List.of(desk, standIns, this).forEach(post::ignore);
        List.of(upkeep, reseating, survey).forEach(SharedCall::close);
        standIns.stop(deadline, restarts);
    }

    @Override
    public void heard(News news, long key, long value) {
        Continuity kept = continuity;
        Clients clients = kept == null ? null : kept.clients;
        if (news == News.READER && clients != null) {
            clients.readerElsewhere(key);
        }
    }

    @Override
    public void missed() {
        forgotten.set(true);
    }

    @Override
    public void changed(Company before, Company now) {
        tend();
        reseat();
    }

    private Future<Boolean> reseat() {
        return seats.hasVacancies() ? reseating.next() : CompletableFuture.completedFuture(true);
    }

    private static SharedCall<Boolean> shared(String job, Threads threads, Runnable task) {
        return new SharedCall<>(job, threads, () -> {
            try {
                task.run();
            } catch (RowcastException | StoreException e) {
                LogFactory.getLog(Branch.class).debug("Another instance or the store has not answered", e);
            } catch (RuntimeException e) {
                LogFactory.getLog(Branch.class).error("Claims could not be kept up, which will be tried again", e);
            }
            return true;
        });
    }
}
