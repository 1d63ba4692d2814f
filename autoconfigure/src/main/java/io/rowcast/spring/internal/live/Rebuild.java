package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Fence;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.read.Waits;
import java.util.Objects;

/** Starts one durable subscription afresh from the database, where its shard is owned. */
final class Rebuild {

    private Rebuild() {}

    /** Returns once that is stored, so that its read is made even after a crash. */
    static void run(Durables durables, Member member) {
        requireCollecting(member);
        Run run = durables.run();
        Terms terms = member.terms();
        Plan plan = run.watchingAll().plan(member);
        if (!plan.hasSnapshot()) {
            throw new RowcastException(
                    "NO_SNAPSHOT",
                    "subscription '" + member.id() + "' takes no snapshot, so it would get a RESET and no rows",
                    null);
        }
        Fence fence = run.database().questions().fence(run.deadline());
        Keeper keeper = Objects.requireNonNull(durables.keeper());
        durables.change((engine, roster) -> {
            if (!roster.contains(member) || !member.terms().equals(terms)) {
                throw Waits.unavailable("subscription '" + member.id() + "' has been edited or deleted meanwhile");
            }
            requireCollecting(member);
            // A mere reset would publish the groups and rows that the engine keeps, which may be what is wrong.
            new Admissions(run, keeper).replace(engine, member, plan, terms.under(plan.rules()), true, () -> fence);
            return member;
        });
        run.rules().admitted(plan);
    }

    private static void requireCollecting(Member member) {
        SubscriptionFailure failure = member.failure();
        if (failure != null && (member.wasRefused() || member.isOverQuota())) {
            throw new RowcastException(
                    failure.code(),
                    "subscription '" + member.id() + "' has stopped collecting. Resuming it reads it again",
                    null);
        }
    }
}
