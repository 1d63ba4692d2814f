package io.rowcast.spring.internal.live;

import io.rowcast.Tier;
import io.rowcast.engine.Registration;
import io.rowcast.spring.internal.durable.Claim;
import io.rowcast.spring.internal.durable.Keeper;
import io.rowcast.spring.internal.durable.Member;
import org.jspecify.annotations.Nullable;

/**
 * One share in the claim of a durable subscription, until the next stop.
 *
 * @param isNew whether the subscription was made with it
 */
record Handle(Durables durables, Keeper keeper, Member member, Claim claim, Plan plan, boolean isNew) {

    Tier tier() {
        Registration registration = member.registration();
        return registration == null ? plan.description().tier() : registration.tier();
    }

    @Nullable
    String reason() {
        Registration registration = member.registration();
        return registration == null ? plan.description().reason() : registration.reason();
    }

    boolean isRuleFolded() {
        Registration registration = member.registration();
        return registration == null ? plan.description().isRuleFolded() : registration.isRuleFolded();
    }

    /** Call it once. */
    void release() {
        keeper.claims().release(member, claim);
    }

    /** Also for the others who share it. */
    void revoke() {
        keeper.claims().revoke(member, claim);
    }
}
