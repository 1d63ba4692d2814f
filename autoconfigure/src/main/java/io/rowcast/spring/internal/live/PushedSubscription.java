package io.rowcast.spring.internal.live;

import io.rowcast.ChangeBatch;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.PushedLane;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.plan.Translated;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A subscription that was made at run time, with a consumer. It gets a new lane whenever Rowcast starts again. */
final class PushedSubscription extends RunTimeSubscription implements LaneSubscription<PushedLane> {

    private final Recipient recipient;
    private volatile PushedLane lane;

    private PushedSubscription(Hub hub, Translated query, Recipient recipient, PushedLane lane) {
        super(hub, query);
        this.recipient = recipient;
        this.lane = lane;
    }

    static Subscription open(Hub hub, Translated query, Recipient.Receiver<ChangeBatch<?>> consumer) {
        AtomicReference<@Nullable Lane> cutOff = new AtomicReference<>();
        return hub.acrossRestarts(() -> open(hub, query, consumer, cutOff));
    }

    /** @param last the lane of an attempt that a restart has cut off, which may have had a batch already */
    private static Subscription open(
            Hub hub,
            Translated query,
            Recipient.Receiver<ChangeBatch<?>> consumer,
            AtomicReference<@Nullable Lane> last) {
        Run run = hub.run();
        Deadline deadline = run.deadline();
        Plan plan = run.plan(query.id(), query.query(), query.options(), deadline);
        Recipient recipient = new Recipient(plan.id(), query.mapper(plan), plan.width(), null, consumer);
        Lane former = last.get();
        long sequence = former == null ? 0 : former.lastSequence();
        return LaneSubscription.open(
                hub,
                run,
                plan,
                deadline,
                request -> {
                    PushedLane lane = run.delivery()
                            .push(
                                    request,
                                    recipient,
                                    sequence,
                                    false,
                                    false,
                                    plan.options().throttle());
                    last.set(lane);
                    return lane;
                },
                lane -> new PushedSubscription(hub, query, recipient, lane));
    }

    @Override
    public Lane lane() {
        return lane;
    }

    @Override
    public void pause(Run stopped) {
        interrupt(
                stopped, "Rowcast has stopped. If it starts again, the subscription goes on, if need be with a RESET");
    }

    @Override
    public Runnable resume(Run run, Durables durables) {
        Deadline deadline = run.deadline();
        try {
            Plan plan = run.planAgain(id(), query.query(), query.options(), deadline);
            Recipient renewed = recipient.with(query.mapper(plan), plan.width());
            boolean gap = !plan.hasSnapshot();
            PushedLane next = run.register(
                    plan,
                    deadline,
                    request -> run.delivery()
                            .push(
                                    request,
                                    renewed,
                                    lane.lastSequence(),
                                    gap,
                                    false,
                                    plan.options().throttle()));
            lane = next;
            resumed();
            endWith(next);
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
    public Tier tier() {
        return lane.registration().tier();
    }

    @Override
    public @Nullable String reason() {
        return lane.registration().reason();
    }

    @Override
    public boolean isRuleFolded() {
        return lane.registration().isRuleFolded();
    }

    @Override
    @Nullable
    SubscriptionFailure runningFailure() {
        return lane.failure();
    }

    @Override
    void release() {
        lane.close();
    }

    @Override
    public void delete() {
        close();
    }

    @Override
    public void endWith(PushedLane own) {
        own.whenEnded(isDenied -> {
            if (isDenied) {
                hub.forget(this);
            }
        });
    }
}
