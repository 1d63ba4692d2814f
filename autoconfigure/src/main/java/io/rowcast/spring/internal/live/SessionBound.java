package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.Legacy;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the session-bound subscriptions from one start to the next. One thread at a time starts and stops them. */
final class SessionBound {

    private final Misfits misfits;
    private volatile @Nullable Legacy legacy;
    private volatile Map<String, Lane> declaredLanes = Map.of();

    SessionBound(Misfits misfits) {
        this.misfits = misfits;
    }

    /** Also of those that have ended with a failure. */
    Stream<Lane> declaredLanes() {
        return declaredLanes.values().stream();
    }

    /** A start that has failed early has not taken the last one's, which then still counts. */
    void leave(@Nullable Legacy left) {
        legacy = legacy == null ? left : legacy;
    }

    void forgetLegacy() {
        legacy = null;
    }

    /** Returns once none of them can miss a later commit. */
    void start(Durables durables, List<Declared> declared, List<Resumable> paused) {
        Run run = durables.run();
        List<Runnable> waits = new ArrayList<>();
        Legacy left = legacy;
        legacy = null;
        run.delivery().inherit(left, () -> {
            waits.addAll(register(durables, declared));
            paused.forEach(subscription -> waits.add(subscription.resume(run, durables)));
        });
        List<String> durable = paused.stream()
                .filter(DurableSubscription.class::isInstance)
                .map(one -> ((DurableSubscription) one).id())
                .toList();
        durables.branch().seats().takeTogether(durable, () -> waits.forEach(Runnable::run));
    }

    /** Returns the waits for their starts. */
    private List<Runnable> register(Durables durables, List<Declared> sessionBound) {
        Run run = durables.run();
        Deadline deadline = run.deadline();
        List<Runnable> waits = new ArrayList<>();
        Map<String, Lane> lanes = new HashMap<>();
        misfits.report(durables, declaredLanes, lanes);
        for (Declared one : sessionBound) {
            Plan plan = one.plan();
            Lane earlier = declaredLanes.get(one.id());
            long sequence = earlier == null ? 0 : earlier.lastSequence();
            boolean gap = earlier != null && !plan.hasSnapshot();
            Lane lane = run.register(
                    plan,
                    deadline,
                    request -> run.delivery()
                            .push(
                                    request,
                                    one.recipient(),
                                    sequence,
                                    gap,
                                    true,
                                    plan.options().throttle()));
            lanes.put(one.id(), lane);
            waits.add(() -> run.awaitStart(plan, lane, deadline));
        }
        declaredLanes = lanes;
        return waits;
    }
}
