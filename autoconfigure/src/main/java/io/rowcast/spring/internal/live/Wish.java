package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.ledger.Courier;
import io.rowcast.spring.internal.ledger.Couriers;
import io.rowcast.spring.internal.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The durable subscription that somebody on this instance wants to take.
 *
 * @param recipient null for a topic or a client
 */
record Wish(Plan plan, Terms terms, @Nullable Recipient recipient, List<String> formerIds) {

    static Wish of(Declared declared) {
        return new Wish(declared.plan(), declared.terms(), declared.recipient(), declared.formerIds());
    }

    static Wish ofClient(Plan plan) {
        return new Wish(plan, plan.terms(Terms.Owner.CLIENT, null), null, List.of());
    }

    String id() {
        return plan.id();
    }

    boolean isDeclared() {
        return terms.owner() == Terms.Owner.DECLARATION;
    }

    Courier courier(Couriers couriers, Member member, Durables durables) {
        String topic = terms.topic();
        if (topic != null) {
            return couriers.claim(member.number(), id(), durables.outlet(id(), member, topic));
        }
        return recipient == null
                ? couriers.pull(member.number(), id())
                : couriers.claim(
                        member.number(), recipient, plan.description().columns(), member.editedAfter(), isDeclared());
    }
}
