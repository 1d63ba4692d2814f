package io.rowcast.spring.internal.live;

import io.rowcast.ChangeBatch;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.plan.Translated;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A durable subscription that was made at run time. It is claimed again whenever Rowcast starts again, until it is closed. */
final class DurableSubscription extends RunTimeSubscription {

    private final @Nullable Recipient recipient;
    private final String incarnation;
    private volatile Seat seat;

    /** What has ended this handle. The stored subscription may go on later without it. */
    private volatile @Nullable SubscriptionFailure denial;

    private DurableSubscription(
            Hub hub, Translated query, @Nullable Recipient recipient, Seat seat, String incarnation) {
        super(hub, query);
        this.recipient = recipient;
        this.seat = seat;
        this.incarnation = incarnation;
    }

    /** @param consumer null if it has a topic */
    static Subscription open(Hub hub, Translated query, Recipient.@Nullable Receiver<ChangeBatch<?>> consumer) {
        Durables durables = hub.durables();
        Run run = durables.run();
        Deadline deadline = run.deadline();
        Plan plan = run.plan(query.id(), query.query(), query.options(), deadline);
        Recipient recipient =
                consumer == null ? null : new Recipient(plan.id(), query.mapper(plan), plan.width(), null, consumer);
        Seat seat = durables.take(wish(query, plan, recipient), null, deadline);
        DurableSubscription subscription =
                new DurableSubscription(hub, query, recipient, seat, durables.incarnation(seat.stored()));
        hub.keep(subscription, run, subscription::close);
        seat.whenEnded(subscription::revoked);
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
                Plan plan = run.planAgain(id(), query.query(), query.options(), run.deadline());
                Recipient renewed = recipient == null ? null : recipient.with(query.mapper(plan), plan.width());
                seat = durables.take(wish(query, plan, renewed), incarnation, run.deadline());
                seat.whenEnded(this::revoked);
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
        return seat.serving().tier();
    }

    @Override
    public @Nullable String reason() {
        return seat.serving().reason();
    }

    @Override
    public boolean isRuleFolded() {
        return seat.serving().isRuleFolded();
    }

    @Override
    @Nullable
    SubscriptionFailure runningFailure() {
        SubscriptionFailure failure = denial;
        return failure == null ? seat.failure() : failure;
    }

    @Override
    void release() {
        seat.close();
    }

    @Override
    public void delete() {
        close();
        Durables durables = hub.durables();
        Deadline deadline = durables.run().deadline();
        Member member = durables.owner().find(id(), deadline);
        // Another may have its id by now.
        if (member != null && durables.incarnation(member).equals(incarnation)) {
            durables.owner().carryOut(Command.DELETE, member, deadline);
        }
    }

    private static Wish wish(Translated query, Plan plan, @Nullable Recipient recipient) {
        return new Wish(plan, plan.terms(Terms.Owner.APPLICATION, query.topic()), recipient, List.of());
    }

    private void revoked() {
        hub.forget(this);
        Member member = seat.stored();
        denial = member.wasRefused() ? member.failure() : null;
    }
}
