package io.rowcast.spring.internal.live;

import io.rowcast.ChangeBatch;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.setup.Deadline;
import org.jspecify.annotations.Nullable;

/** A durable subscription that was made at run time. It is claimed again whenever Rowcast starts again, until it is closed. */
final class DurableSubscription extends RunTimeSubscription {

    private final @Nullable Recipient recipient;
    private final String incarnation;
    private volatile Handle handle;

    /** What has ended this handle. The stored subscription may go on later without it. */
    private volatile @Nullable SubscriptionFailure denial;

    private DurableSubscription(Hub hub, Translated query, @Nullable Recipient recipient, Handle handle) {
        super(hub, query);
        this.recipient = recipient;
        this.handle = handle;
        this.incarnation = handle.keeper().incarnation(handle.member());
    }

    /** @param consumer null if it has a topic */
    static Subscription open(Hub hub, Translated query, Recipient.@Nullable Receiver<ChangeBatch<?>> consumer) {
        Durables durables = hub.durables();
        Run run = durables.run();
        Deadline deadline = run.deadline();
        Plan plan = run.plan(query.id(), query.query(), query.options(), deadline);
        Recipient recipient =
                consumer == null ? null : new Recipient(plan.id(), query.mapper(plan), plan.width(), null, consumer);
        Handle handle =
                durables.subscribe(plan, plan.terms(Terms.Owner.APPLICATION, query.topic()), recipient, deadline);
        DurableSubscription subscription = new DurableSubscription(hub, query, recipient, handle);
        hub.keep(subscription, run, subscription::close);
        handle.claim().whenRevoked(subscription::revoked);
        return subscription;
    }

    @Override
    public @Nullable Lane lane() {
        return null;
    }

    @Override
    public void pause(Run stopped) {
        interrupt(stopped, "Rowcast has stopped. If it starts again, the subscription goes on");
    }

    @Override
    public Runnable resume(Run run, Durables durables) {
        return () -> {
            try {
                Member member = stored(durables);
                if (member == null) {
                    throw new RowcastException("GAP", "the store no longer has it", null);
                }
                Plan plan = run.plan(id(), query.query(), query.options(), run.deadline());
                Recipient renewed = recipient == null ? null : recipient.with(query.mapper(plan), plan.width());
                handle = durables.subscribe(
                        plan, plan.terms(Terms.Owner.APPLICATION, query.topic()), renewed, run.deadline());
                handle.claim().whenRevoked(this::revoked);
                resumed();
            } catch (RowcastException e) {
                if (e.code().equals("UNAVAILABLE")) {
                    // It says nothing about the subscription, so the start fails and the next one claims it.
                    throw e;
                }
                end(run, e);
            }
        };
    }

    @Override
    public Tier tier() {
        return handle.tier();
    }

    @Override
    public @Nullable String reason() {
        return handle.reason();
    }

    @Override
    public boolean isRuleFolded() {
        return handle.isRuleFolded();
    }

    @Override
    @Nullable
    SubscriptionFailure runningFailure() {
        SubscriptionFailure failure = denial;
        return failure == null ? handle.member().failure() : failure;
    }

    @Override
    void release() {
        handle.revoke();
    }

    @Override
    public void delete() {
        close();
        Durables durables = hub.durables();
        Member member = stored(durables);
        if (member != null) {
            durables.delete(member);
        }
    }

    private void revoked() {
        hub.forget(this);
        Member member = handle.member();
        denial = member.wasRefused() ? member.failure() : null;
    }

    /** Null if it has been deleted, even if another has its id by now. */
    private @Nullable Member stored(Durables durables) {
        Keeper keeper = durables.keeper();
        Member member = durables.find(id());
        return keeper != null && member != null && keeper.incarnation(member).equals(incarnation) ? member : null;
    }
}
