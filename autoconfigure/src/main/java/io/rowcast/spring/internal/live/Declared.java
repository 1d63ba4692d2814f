package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.definition.Durability;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subscription that the application declares.
 *
 * @param recipient not used if it has a topic
 * @param durability null for one that is session-bound
 */
public record Declared(
        Plan plan, Recipient recipient, @Nullable Durability durability) {

    String id() {
        return plan.id();
    }

    List<String> formerIds() {
        return durability == null ? List.of() : durability.formerIds();
    }

    Terms terms() {
        return plan.terms(Terms.Owner.DECLARATION, durability == null ? null : durability.topic());
    }
}
