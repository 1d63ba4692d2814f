package io.rowcast.spring.internal.durable;

import io.rowcast.spring.internal.ledger.Clearances;
import io.rowcast.spring.internal.read.RuleReader;
import java.util.Objects;

/** Lets a backlog be delivered only while the rules under which it was authorised are known to hold. */
record MemberClearances(Claims claims, RuleReader rules) implements Clearances {

    @Override
    public long discardedThrough(long subscription) {
        return Objects.requireNonNull(claims.find(subscription)).discardedThrough;
    }

    @Override
    public boolean mayDeliver(long subscription) {
        Member member = claims.find(subscription);
        return member != null
                && !member.paused
                && (!member.dependsOnRules() || (rules.vouchesFor(member.clearedUnder) && !member.wasRefused()))
                // Last, since it gets a new number before it is cleared.
                && member.number == subscription;
    }
}
