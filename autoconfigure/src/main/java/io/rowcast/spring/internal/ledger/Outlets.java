package io.rowcast.spring.internal.ledger;

import io.rowcast.engine.Table;
import java.util.List;
import java.util.Set;

/** Makes the outlets of subscriptions that name a topic. A bean, if the application has Spring Kafka. Thread-safe. */
public interface Outlets {

    /**
     * Does not wait for the broker, since its outage must not fail a start.
     *
     * @param tables that the subscription reads now; none if its query no longer compiles
     */
    Outlet open(String subscription, String topic, List<Table> tables);

    /** The ids of the subscriptions that the configuration has options for. */
    default Set<String> configured() {
        return Set.of();
    }
}
