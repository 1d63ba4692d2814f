package io.rowcast.spring.internal.live;

import io.rowcast.engine.Request;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.function.Function;

/** A session-bound subscription that was made at run time, whether its consumer is called or pulls. */
interface LaneSubscription<L extends Lane> extends Subscription, Resumable {

    /** Registers it, and returns once it can miss no later commit, and will go on after a stop and a start. */
    static <L extends Lane, S extends LaneSubscription<L>> S open(
            Hub hub, Run run, Plan plan, Deadline deadline, Function<Request, L> opener, Function<L, S> maker) {
        L lane = run.register(plan, deadline, opener);
        run.awaitStart(plan, lane, deadline);
        S subscription = maker.apply(lane);
        hub.keep(subscription, run, subscription::close);
        subscription.endWith(lane);
        return subscription;
    }

    /** Has the hub forget it if this lane ends for good. */
    void endWith(L lane);
}
