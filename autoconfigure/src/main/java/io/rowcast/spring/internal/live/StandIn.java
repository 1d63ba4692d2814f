package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.durable.Fault;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Profiles;
import io.rowcast.spring.internal.plan.Plan;
import org.jspecify.annotations.Nullable;

/** A subscription that this instance has claimed and another owns. {@link StandIns} guards its changes. */
final class StandIn {

    final Member member;
    final long fingerprint;

    /** This instance's own, by which it is authorised here. Null while the rules refuse it. */
    volatile @Nullable Plan plan;

    /** The version of the rules under which that was last tried. */
    volatile long plannedUnder;

    /** The last sequence that its owner has told of. */
    volatile long knownThrough;

    /** Whether its owner must be asked before anything more is delivered. */
    volatile boolean stale;

    StandIn(Member member, long fingerprint, Plan plan) {
        this.member = member;
        this.fingerprint = fingerprint;
        planned(plan, plan.rulesVersion());
    }

    void planned(@Nullable Plan newPlan, long version) {
        plan = newPlan;
        plannedUnder = version;
    }

    /** It is delivered only while this instance finds the very rules under which its owner has collected it. */
    void authorise(@Nullable Fault doubt) {
        Plan own = plan;
        boolean agreed = own != null && own.rules() == member.terms().rules();
        Profiles.clear(member, agreed ? plannedUnder : 0, doubt);
    }
}
