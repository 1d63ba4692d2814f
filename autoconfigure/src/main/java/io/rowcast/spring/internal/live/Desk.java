package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.delivery.SyncWait;
import io.rowcast.spring.internal.durable.Fault;
import io.rowcast.spring.internal.durable.Holder;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Profiles;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.jpa.SqlQuery;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.post.Company;
import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.post.News;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.SharedCall;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Where other instances reach the shards that this one owns, from one start to one stop. {@link RemoteOwners} asks. */
final class Desk implements Post.Handler, News.Listener {

    private static final Log LOG = LogFactory.getLog(Desk.class);
    private static final Set<String> MAY_BE_STOP = Set.of("UNAVAILABLE", "INTERRUPTED");

    /** How long a survey holds, for each subscription that it had to look at. */
    private static final Duration SURVEY_LIFE = Duration.ofNanos(100_000);

    private final Durables durables;
    private final LocalOwner owner;
    private final Run run;
    private final Post post;
    private final Profiles profiles;
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
    private final Set<Long> untrimmed = ConcurrentHashMap.newKeySet();
    private final SharedCall<Boolean> chores;
    private volatile boolean somebodyLeft;
    private volatile boolean closed;

    /** The ids in this shard that belong in another. None is added while it runs. */
    private volatile Set<String> renamed = Set.of();

    // Guarded by this.
    private List<Member> inNeed = List.of();
    private Deadline surveyHolds = Deadline.after(Duration.ZERO);

    Desk(Durables durables, LocalOwner owner, Run run, Post post, Profiles profiles) {
        this.durables = durables;
        this.owner = owner;
        this.run = run;
        this.post = post;
        this.profiles = profiles;
        this.chores = new SharedCall<>("desk", run.database().threads(), this::tidy);
    }

    /** Until now requests wait, since the store is being loaded. */
    void open() {
        Keeper keeper = durables.keeper();
        if (keeper != null && keeper.store().isSplit()) {
            renamed = keeper.roster()
                    .all()
                    .map(Member::id)
                    .filter(id -> !isHome(id))
                    .collect(Collectors.toUnmodifiableSet());
        }
        opened.complete(true);
    }

    void close() {
        closed = true;
        opened.complete(true);
        chores.close();
    }

    @Override
    public Letter answer(long sender, Letter request, Deadline deadline) {
        try {
            Waits.until(deadline, opened, () -> Waits.unavailable("its shard's owner is still loading the store"));
            run.delivery().requireCapture();
            if (isOver()) {
                throw Post.gone();
            }
            return answer(request.subject(Subject.class), sender, request, deadline);
        } catch (RowcastException e) {
            throw isOver() && MAY_BE_STOP.contains(e.code()) ? Post.gone() : e;
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It logs its own failures.
    public void heard(News news, long key, long value) {
        Keeper keeper = durables.keeper();
        if (keeper == null) {
            return;
        }
        if (news == News.RELEASED) {
            keeper.couriers().contend(key);
        } else if (news == News.FREED) {
            keeper.freed(key, value);
        } else if (news == News.PASSED && keeper.claims().isWatched(key)) {
            untrimmed.add(key);
            chores.next();
        }
    }

    @Override
    public void missed() {
        contendAll(true);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It logs its own failures.
    public void changed(Company before, Company now) {
        if (!now.instances().containsAll(before.instances())) {
            contendAll(false);
            somebodyLeft = true;
            chores.next();
        }
    }

    private void contendAll(boolean evenIfHeld) {
        Keeper keeper = durables.keeper();
        if (keeper != null) {
            keeper.couriers().contendAll(evenIfHeld);
        }
    }

    private boolean isHome(String id) {
        Keeper keeper = durables.keeper();
        return keeper == null || keeper.store().owned().contains(keeper.store().shardOf(id));
    }

    private boolean isOver() {
        return closed || run.role().isSuperseded();
    }

    private Letter answer(Subject subject, long sender, Letter in, Deadline deadline) {
        return switch (subject) {
            case DEFINE -> define(in.text(), profiles.readTerms(in.bytes()), in.number(), deadline);
            case FIND -> {
                List<Member> found = new ArrayList<>();
                while (in.hasMore()) {
                    Optional.ofNullable(durables.find(in.text())).ifPresent(found::add);
                }
                yield describe(found, true, new Letter(), deadline);
            }
            case PAGE -> {
                String after = in.text();
                int limit = (int) in.number();
                Set<Owner.Filter> filters = EnumSet.noneOf(Owner.Filter.class);
                while (in.hasMore()) {
                    filters.add(in.subject(Owner.Filter.class));
                }
                boolean isSurvey = after.isEmpty() && filters.equals(Set.of(Owner.Filter.IN_NEED));
                yield describe(
                        isSurvey ? survey(limit) : owner.page(after, limit, filters), false, new Letter(), deadline);
            }
            case RENAMED -> {
                Letter ids = new Letter();
                renamed.forEach(ids::put);
                yield ids;
            }
            case COUNT -> new Letter().put(owner.countClients(in.text()));
            case COMMAND -> {
                Command command = in.subject(Command.class);
                yield new Letter().put(command.carryOut(durables, require(in.text(), in.number())));
            }
            case DISMISS_GAPS -> new Letter().put(owner.dismissGaps());
            case HOLDINGS -> noteHoldings(sender, in);
            case SYNC -> {
                if (durables.keeper() != null) {
                    SyncWait wait = new SyncWait(Duration.ofMillis(deadline.remainingMillis()), deadline);
                    run.delivery().sync(wait, run.rules()::catchUp);
                }
                yield new Letter();
            }
        };
    }

    /** Every instance asks every owner at intervals, which must not cost a look at a million subscriptions each time. */
    private synchronized List<Member> survey(int limit) {
        if (surveyHolds.hasPassed()) {
            Keeper keeper = durables.keeper();
            inNeed = owner.page("", limit, Set.of(Owner.Filter.IN_NEED));
            surveyHolds = Deadline.after(SURVEY_LIFE.multipliedBy(
                    keeper == null ? 0 : keeper.roster().all().count()));
        }
        return inNeed;
    }

    /** The sender has seen to it that the query is among those that it offers. */
    private Letter define(String id, Terms asked, long seen, Deadline deadline) {
        if (!isHome(id) && !renamed.contains(id)) {
            // It was found here, and has been deleted since.
            return new Letter().put(false);
        }
        Plan plan = run.watchingAll().plan(id, new SqlQuery(asked.query(), Optional::empty), asked.options(), deadline);
        LocalOwner.Admitted admitted = owner.admit(plan, asked.under(plan.rules()), seen, null, deadline);
        return admitted == null
                ? new Letter().put(false)
                : describe(List.of(admitted.member()), true, new Letter().put(admitted.isNew()), deadline);
    }

    /** One that may be claimed is described only as it is stored, since a crash could give its number to another. */
    private Letter describe(List<Member> members, boolean toClaim, Letter out, Deadline deadline) {
        Keeper keeper = durables.keeper();
        if (keeper != null) {
            run.delivery().turns().run(engine -> {
                for (Member member : members) {
                    if (keeper.roster().contains(member)) {
                        profiles.write(member, post.id(), out);
                        if (toClaim) {
                            keeper.claims().remember(member);
                        }
                    }
                }
            });
            if (toClaim) {
                keeper.awaitStored(deadline);
            }
        }
        return out;
    }

    private Letter noteHoldings(long sender, Letter in) {
        while (in.hasMore()) {
            Member member = find(in.text(), in.number());
            boolean held = in.flag();
            Fault failure = Profiles.readFault(in);
            if (member != null) {
                member.heldBy(sender, held ? new Holder(sender, failure) : null);
                // It may have left since it asked.
                member.keepHolders(post.company().instances());
            }
        }
        return new Letter();
    }

    private @Nullable Member find(String id, long firstNumber) {
        Member member = durables.find(id);
        return member != null && member.firstNumber() == firstNumber ? member : null;
    }

    private Member require(String id, long firstNumber) {
        Member member = find(id, firstNumber);
        if (member == null) {
            throw Durables.unknown(id);
        }
        return member;
    }

    /** The owner trims, so that its count of bytes is exact whatever becomes of the claimant. */
    private boolean tidy() {
        Keeper keeper = durables.keeper();
        if (keeper == null) {
            return true;
        }
        if (somebodyLeft) {
            somebodyLeft = false;
            keeper.roster()
                    .all()
                    .forEach(member -> member.keepHolders(post.company().instances()));
        }
        try {
            for (long number : List.copyOf(untrimmed)) {
                untrimmed.remove(number);
                keeper.freed(number, keeper.store().ledger().trim(number));
            }
        } catch (StoreException e) {
            LOG.debug("A backlog could not be trimmed. Its next acknowledgement sees to that", e);
        }
        return true;
    }

    /** What a request asks for. The names are sent. */
    enum Subject {
        DEFINE,
        FIND,
        PAGE,
        RENAMED,
        COUNT,
        COMMAND,
        DISMISS_GAPS,
        HOLDINGS,
        SYNC
    }
}
