package io.rowcast.spring.internal.durable;

import io.rowcast.engine.Query;
import io.rowcast.spring.internal.definition.Options;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a durable subscription has asked for.
 *
 * @param topic null unless its results go to Kafka
 * @param rules the digest of what its caller may read of its tables; 0 without a caller
 */
public record Terms(
        Query query, Options options, Owner owner, @Nullable String topic, long rules) {

    /** Whether equal queries give equal batches under both. */
    public boolean hasOptionsOf(Terms other) {
        return options.on(List.of()).with(other.options.audience()).equals(other.options.on(List.of()))
                && hasCallerOf(other)
                && Set.copyOf(options.kinds()).equals(Set.copyOf(other.options.kinds()));
    }

    public boolean hasCallerOf(Terms other) {
        return Objects.equals(options.caller(), other.options.caller());
    }

    public Terms under(long newRules) {
        return new Terms(query, options, owner, topic, newRules);
    }

    /** Who made it. The names are stored. */
    public enum Owner {
        DECLARATION,
        APPLICATION,
        CLIENT
    }
}
