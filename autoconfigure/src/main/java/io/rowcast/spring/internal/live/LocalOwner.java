package io.rowcast.spring.internal.live;

import io.rowcast.engine.Fence;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.internal.delivery.Start;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.ledger.Outlets;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** The shards that this instance owns, for its own listeners and clients and for its {@link Desk}. */
final class LocalOwner implements Owner {

    private final Durables durables;
    private final Run run;
    private final BeanFactory beans;

    LocalOwner(Durables durables, Run run, BeanFactory beans) {
        this.durables = durables;
        this.run = run;
        this.beans = beans;
    }

    @Override
    public @Nullable Member find(String id, Deadline deadline) {
        return durables.find(id);
    }

    /** Finding one costs no request here. */
    @Override
    public List<Member> findAhead(List<String> ids) {
        return List.of();
    }

    @Override
    public List<Member> page(String after, int limit, Set<Filter> filters) {
        TreeMap<String, Member> first = new TreeMap<>();
        members().forEach(member -> {
            String id = member.id();
            if (id.compareTo(after) > 0
                    && (first.size() < limit || id.compareTo(first.lastKey()) < 0)
                    && filters.stream().allMatch(filter -> filter.passes(member))) {
                first.put(id, member);
                if (first.size() > limit) {
                    first.pollLastEntry();
                }
            }
        });
        return List.copyOf(first.values());
    }

    @Override
    public Stream<Member> all() {
        return members().sorted(Comparator.comparing(Member::id));
    }

    @Override
    public int countClients(String idPrefix) {
        Keeper keeper = durables.keeper();
        return keeper == null ? 0 : keeper.roster().countClients(idPrefix);
    }

    @Override
    public long carryOut(Command command, Member member, Deadline deadline) {
        return command.carryOut(durables, member);
    }

    @Override
    public long dismissGaps() {
        if (durables.keeper() == null) {
            return 0;
        }
        return durables.change((engine, roster) -> {
            List<Member> withGap = roster.all().filter(Member::hasGap).toList();
            withGap.forEach(roster::dismissGap);
            return (long) withGap.size();
        });
    }

    @Override
    public @Nullable Handle subscribe(Wish wish, @Nullable Member stored, long seen, Deadline deadline) {
        Plan plan = wish.plan();
        if (stored != null && !stored.id().equals(plan.id())) {
            plan = run.plan(stored.id(), plan.query(), plan.options(), deadline);
        }
        Admitted admitted = admit(plan, wish.terms(), seen, wish, deadline);
        return admitted == null ? null : admitted.handle();
    }

    @Override
    public @Nullable Handle join(Wish wish, Member stored) {
        Keeper open = durables.open();
        return run.delivery()
                .turns()
                .call(engine -> Optional.of(stored)
                        .filter(member -> open.roster().contains(member) && isAlike(open, member, wish))
                        .map(member -> claim(open, member, wish, false)))
                .orElse(null);
    }

    /**
     * As {@link #subscribe}.
     *
     * @param wish null if it is for another instance, which claims it by itself
     */
    @Nullable
    Admitted admit(Plan plan, Terms terms, long seen, @Nullable Wish wish, Deadline deadline) {
        Keeper open = durables.open();
        // Not in the turn, which must not wait for the database.
        Fence fence = plan.needsFence() ? run.database().questions().fence(deadline) : null;
        Optional<Admitted> outcome = run.delivery().betweenTransactions(deadline, engine -> {
            Member known = open.roster().find(plan.id());
            Supplier<Fence> now = () -> Objects.requireNonNull(fence);
            return Optional.ofNullable(
                    known == null
                            ? create(engine, plan, terms, wish, now)
                            : update(engine, known, plan, terms, seen, wish, now));
        });
        outcome.ifPresent(admitted -> awaitStart(open, admitted, plan, deadline));
        return outcome.orElse(null);
    }

    private Admitted create(
            SubscriptionEngine engine, Plan plan, Terms terms, @Nullable Wish wish, Supplier<Fence> fence) {
        Keeper open = durables.open();
        Member member = new Admissions(run, open).create(engine, plan, terms, fence);
        try {
            return new Admitted(member, true, claimFor(open, member, wish, true), durables.watch(engine, member));
        } catch (RuntimeException e) {
            open.roster().delete(engine, member);
            throw e;
        }
    }

    private @Nullable Admitted update(
            SubscriptionEngine engine,
            Member known,
            Plan plan,
            Terms terms,
            long seen,
            @Nullable Wish wish,
            Supplier<Fence> fence) {
        Keeper open = durables.open();
        Admissions admissions = new Admissions(run, open);
        requireSameMaker(admissions, known, terms);
        long stored = open.definitions().fingerprint(known.terms());
        if (stored != open.definitions().fingerprint(terms)) {
            if (seen != ANY && seen != stored) {
                return null;
            }
            open.claims().displace(known);
        } else if (wish != null && known.claim() != null && wish.recipient() != null && terms.topic() == null) {
            throw Admissions.duplicate(known.id());
        }
        admissions.update(engine, known, plan, terms, fence);
        Start start = engine.awaitsRead(plan.id()) ? durables.watch(engine, known) : null;
        return new Admitted(known, false, claimFor(open, known, wish, false), start);
    }

    private void awaitStart(Keeper open, Admitted admitted, Plan plan, Deadline deadline) {
        run.rules().admitted(plan);
        try {
            if (admitted.start() != null) {
                run.awaitStart(plan, admitted.start(), deadline);
            }
            if (admitted.isNew() && plan.startsUnseenInStream()) {
                // Otherwise it would be read again after a crash, and take later commits for its first state.
                durables.awaitStartInStream(deadline);
            }
            open.awaitStored(deadline);
        } catch (RuntimeException e) {
            if (admitted.handle() != null) {
                admitted.handle().release();
            }
            if (admitted.isNew()) {
                run.delivery().turns().run(engine -> open.roster().delete(engine, admitted.member()));
            }
            throw e;
        }
    }

    private @Nullable Handle claimFor(Keeper open, Member member, @Nullable Wish wish, boolean isNew) {
        if (wish != null) {
            return claim(open, member, wish, isNew);
        }
        // It must go on when the instance that has made it stops.
        if (beans.getBeanProvider(Outlets.class).getIfAvailable() != null && member.claim() == null) {
            durables.claimIfTopic(open, member);
        }
        return null;
    }

    private Handle claim(Keeper open, Member member, Wish wish, boolean isNew) {
        Claim claim = open.claims().share(member, () -> wish.courier(open.couriers(), member, durables));
        return new Handle(durables, open.claims(), member, claim, wish.plan(), isNew);
    }

    private static boolean isAlike(Keeper open, Member member, Wish wish) {
        return open.definitions().fingerprint(member.terms())
                == open.definitions().fingerprint(wish.terms());
    }

    /** A client's cannot be edited, and nobody's by another caller. */
    private static void requireSameMaker(Admissions admissions, Member known, Terms terms) {
        Terms stored = known.terms();
        boolean ofClient = stored.owner() == Terms.Owner.CLIENT || terms.owner() == Terms.Owner.CLIENT;
        if (!stored.hasCallerOf(terms)
                || (ofClient
                        && (stored.owner() != terms.owner()
                                || !admissions.isServedAlike(known, terms.under(stored.rules()))))) {
            throw Admissions.duplicate(known.id());
        }
    }

    private Stream<Member> members() {
        Keeper keeper = durables.keeper();
        return keeper == null ? Stream.empty() : keeper.roster().all();
    }

    /** Its start is null if it has started before. */
    record Admitted(
            Member member,
            boolean isNew,
            @Nullable Handle handle,
            @Nullable Start start) {}
}
