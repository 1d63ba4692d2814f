package io.rowcast.spring.internal.live;

import io.rowcast.engine.QueryDescription;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.Claims;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Serving;
import io.rowcast.spring.internal.plan.Plan;

/**
 * One share in this instance's claim of a durable subscription, until the next stop.
 *
 * @param member a stand-in if another instance owns it
 * @param isNew whether the subscription was made with it
 */
record Handle(Durables durables, Claims claims, Member member, Claim claim, Plan plan, boolean isNew) {

    static Serving servingOf(Plan plan) {
        QueryDescription query = plan.description();
        return new Serving(query.tier(), query.reason(), query.isRuleFolded());
    }

    Serving serving() {
        Serving serving = member.serving();
        return serving == null ? servingOf(plan) : serving;
    }

    long carryOut(Command command) {
        return durables.owner().carryOut(command, member, durables.run().deadline());
    }

    /** Call it once. */
    void release() {
        claims.release(member, claim);
    }

    /** Also for the others who share it. */
    void revoke() {
        claims.revoke(member, claim);
    }
}
