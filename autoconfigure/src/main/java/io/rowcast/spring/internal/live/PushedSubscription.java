package io.rowcast.spring.internal.live;

import io.rowcast.ChangeBatch;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.delivery.PushedLane;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A subscription that was made at run time, with a consumer. It gets a new lane whenever Rowcast starts again. */
final class PushedSubscription implements Subscription, Resumable {

    private final Hub hub;
    private final Translated query;
    private final Recipient recipient;
    private volatile PushedLane lane;
    private volatile @Nullable SubscriptionFailure interruption;
    private volatile boolean closed;

    private PushedSubscription(Hub hub, Translated query, Recipient recipient, PushedLane lane) {
        this.hub = hub;
        this.query = query;
        this.recipient = recipient;
        this.lane = lane;
    }

    static Subscription open(Hub hub, Run run, Translated query, Recipient.Receiver<ChangeBatch<?>> consumer) {
        Deadline deadline = run.deadline();
        Plan plan = run.plan(query.id(), query.query(), query.options(), deadline);
        Recipient recipient = new Recipient(plan.id(), query.mapper(plan), plan.width(), null, consumer);
        PushedLane lane =
                run.register(plan, deadline, request -> run.delivery().push(request, recipient, 0, false, false));
        run.awaitStart(plan, lane, deadline);
        PushedSubscription subscription = new PushedSubscription(hub, query, recipient, lane);
        hub.keep(subscription, run, subscription::close);
        return subscription;
    }

    static SubscriptionFailure ending(String id, Run run, RowcastException cause) {
        return new SubscriptionFailure(
                id,
                cause.code(),
                "it has ended, since it could not go on after Rowcast was stopped: " + cause.detail(),
                run.delivery().position());
    }

    @Override
    public void pause(Run stopped) {
        interruption = new SubscriptionFailure(
                id(),
                "STOPPED",
                "Rowcast has stopped. If it starts again, the subscription goes on with a RESET",
                stopped.delivery().position());
    }

    @Override
    public Runnable resume(Run run, Durables durables) {
        Deadline deadline = run.deadline();
        try {
            Plan plan = run.plan(id(), query.query(), query.options(), deadline);
            Recipient renewed = recipient.with(query.mapper(plan), plan.width());
            boolean gap = !plan.hasSnapshot();
            PushedLane next = run.register(
                    plan, deadline, request -> run.delivery().push(request, renewed, lane.lastSequence(), gap, false));
            lane = next;
            interruption = null;
            if (closed) {
                next.close();
            }
            return () -> {
                try {
                    run.awaitStart(plan, next, deadline);
                } catch (RowcastException e) {
                    end(run, e);
                }
            };
        } catch (RowcastException e) {
            return () -> end(run, e);
        }
    }

    @Override
    public String id() {
        return query.id();
    }

    @Override
    public Tier tier() {
        return lane.registration().tier();
    }

    @Override
    public @Nullable String reason() {
        return lane.registration().reason();
    }

    @Override
    public String sql() {
        return query.query().query().sql();
    }

    @Override
    public List<@Nullable Object> binds() {
        return query.query().query().binds();
    }

    @Override
    public @Nullable SubscriptionFailure failure() {
        SubscriptionFailure failure = interruption;
        return failure == null ? lane.failure() : failure;
    }

    @Override
    public void close() {
        closed = true;
        hub.forget(this);
        lane.close();
    }

    @Override
    public void delete() {
        close();
    }

    @Override
    public String toString() {
        return "subscription '" + id() + "'";
    }

    private void end(Run run, RowcastException cause) {
        if (!closed) {
            SubscriptionFailure failure = ending(id(), run, cause);
            interruption = failure;
            close();
            run.delivery().report(failure);
        }
    }
}
