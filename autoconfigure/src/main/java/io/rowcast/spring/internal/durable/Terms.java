package io.rowcast.spring.internal.durable;

import io.rowcast.engine.Query;
import io.rowcast.spring.internal.definition.Options;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a durable subscription has asked for.
 *
 * @param topic null unless its results go to Kafka
 */
public record Terms(
        Query query, Options options, Owner owner, @Nullable String topic) {

    /** Whether equal queries give equal batches under both. */
    public boolean hasOptionsOf(Terms other) {
        return options.on(List.of()).equals(other.options.on(List.of()))
                && Set.copyOf(options.kinds()).equals(Set.copyOf(other.options.kinds()));
    }

    /** Who made it. The names are stored. */
    public enum Owner {
        DECLARATION,
        APPLICATION,
        CLIENT
    }
}
