package io.rowcast.spring.internal.ledger;

import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import java.util.List;
import java.util.Set;

/** Makes the outlets of subscriptions that name a topic. A bean, if the application has Spring Kafka. Thread-safe. */
public interface Outlets {

    /**
     * Does not wait for the broker, since its outage must not fail a start.
     *
     * @param incarnation is the same on every instance and after a rename, and no other subscription's
     * @param tables that the subscription reads now; none if its query no longer compiles
     */
    Outlet open(String subscription, String incarnation, String topic, List<Table> tables);

    /** Refuses options that do not fit the columns of a subscription's query. */
    default void check(String subscription, List<Column> columns) {}

    /** The ids of the subscriptions that the configuration has options for. */
    default Set<String> configured() {
        return Set.of();
    }
}
