package io.rowcast.spring.internal.live;

import io.rowcast.Caller;
import io.rowcast.engine.Query;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.jpa.SqlQuery;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.plan.Translated;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** The streams' way to the hub. */
public final class LiveFeeds implements Feeds {

    private final Hub hub;
    private final BeanFactory beans;

    public LiveFeeds(Hub hub, BeanFactory beans) {
        this.hub = hub;
        this.beans = beans;
    }

    @Override
    public Feed open(LiveQuery<?> query) {
        return hub.acrossRestarts(() -> {
            Run run = hub.run();
            Deadline deadline = run.deadline();
            Translated translated = Translated.of(query, beans);

            // Not the query's id: every client, and every reconnect, opens it again.
            Plan plan = run.plan(Translated.newId(), translated.query(), translated.options(), deadline);
            return open(run, plan, translated.streamMapper(plan), deadline);
        });
    }

    @Override
    public Feed openNamed(Query query, Options options) {
        return hub.acrossRestarts(() -> {
            Run run = hub.run();
            Deadline deadline = run.deadline();
            Plan plan = plan(run, query, options, deadline);
            return open(run, plan, RowMapper.UNMAPPED, deadline);
        });
    }

    @Override
    public void checkNamed(Query query, Options options) {
        hub.run().check(new SqlQuery(query, Optional::empty), options);
    }

    @Override
    public Feed openUntrusted(Query query, Options options) {
        return hub.acrossRestarts(() -> {
            Run run = hub.run();
            Deadline deadline = run.deadline();
            // First, so that no message of the planner tells a stranger about other tables.
            run.checkUntrusted(query, options.caller(), deadline);
            return open(run, plan(run, query, options, deadline), RowMapper.UNMAPPED, deadline);
        });
    }

    @Override
    public DurableFeed openDurableNamed(String id, Query query, Options options) {
        return hub.acrossRestarts(() -> {
            Durables durables = hub.durables();
            return openDurable(durables, id, query, options, durables.run().deadline());
        });
    }

    @Override
    public DurableFeed openDurableUntrusted(String id, Query query, Options options) {
        return hub.acrossRestarts(() -> {
            Durables durables = hub.durables();
            Deadline deadline = durables.run().deadline();
            durables.run().checkUntrusted(query, options.caller(), deadline);
            return openDurable(durables, id, query, options, deadline);
        });
    }

    @Override
    public boolean hasSameRules(Feed feed) {
        Run run = hub.run();
        return feed.wasOpenedUnder(run.database().rules().read(run.deadline()));
    }

    @Override
    public @Nullable DurableFeed findDurable(String id, Caller caller) {
        return hub.acrossRestarts(() -> Optional.ofNullable(claimDurable(id, caller)))
                .orElse(null);
    }

    private @Nullable DurableFeed claimDurable(String id, Caller caller) {
        Durables durables = hub.durables();
        Member member = ofClient(durables, id);
        if (member == null) {
            return null;
        }
        if (!caller.equals(member.terms().options().caller())) {
            throw Admissions.duplicate(id);
        }
        Run run = durables.run();
        Plan plan = run.plan(member);
        Handle handle = durables.owner().join(new Wish(plan, member.terms(), null, List.of()), member);
        return handle == null ? null : new ClientFeed(handle);
    }

    @Override
    public boolean deleteDurable(String id) {
        Durables durables = hub.acrossRestarts(hub::durables);
        Member member = ofClient(durables, id);
        if (member != null) {
            durables.owner().carryOut(Command.DELETE, member, durables.run().deadline());
        }
        return member != null;
    }

    @Override
    public int countDurable(String idPrefix) {
        return hub.acrossRestarts(() -> hub.durables().owner().countClients(idPrefix));
    }

    @Override
    public Neighbours neighbours() {
        return new Neighbours(hub);
    }

    @Override
    public int countDurableHere(String idPrefix) {
        Keeper keeper = hub.acrossRestarts(hub::durables).keeper();
        return keeper == null ? 0 : keeper.roster().countClients(idPrefix);
    }

    private static DurableFeed openDurable(
            Durables durables, String id, Query query, Options options, Deadline deadline) {
        Plan plan = durables.run().plan(id, new SqlQuery(query, Optional::empty), options, deadline);
        Wish wish = Wish.ofClient(plan);
        // A bind that cannot be stored is refused before a store is made for it.
        durables.fingerprint(wish.terms());
        Handle handle = durables.owner().subscribe(wish, null, Owner.ANY, deadline);
        if (handle == null) {
            throw Waits.unavailable("the subscription has been deleted while it was being made");
        }
        return new ClientFeed(handle);
    }

    private static @Nullable Member ofClient(Durables durables, String id) {
        Member member = durables.owner().find(id, durables.run().deadline());
        return member != null && member.terms().owner() == Terms.Owner.CLIENT ? member : null;
    }

    private static Plan plan(Run run, Query query, Options options, Deadline deadline) {
        return run.plan(Translated.newId(), new SqlQuery(query, Optional::empty), options, deadline);
    }

    private Feed open(Run run, Plan plan, RowMapper mapper, Deadline deadline) {
        return PulledSubscription.open(hub, run, plan, mapper, deadline);
    }
}
