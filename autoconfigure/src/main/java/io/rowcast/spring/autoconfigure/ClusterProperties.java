package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.cluster.ClusterSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * How several instances of an application work together.
 *
 * @param mode Whether the lease's holder evaluates all durable subscriptions, or Kafka spreads them over the instances.
 * @param leaseTimeout How long the lease's holder may be silent before another instance takes over.
 * @param relaySize Most changes that wait in the store for other instances. One that falls further behind has a gap.
 * @param topicPrefix Start of the names of the Kafka mode's topics and group. By default "rowcast." and the source's name.
 */
@ConfigurationProperties("rowcast.cluster")
record ClusterProperties(
        @DefaultValue("database") Mode mode,
        @DefaultValue("8s") Duration leaseTimeout,
        @DefaultValue("256MB") DataSize relaySize,
        @Nullable String topicPrefix) {

    ClusterProperties {
        if (leaseTimeout.compareTo(Duration.ofSeconds(2)) < 0 || leaseTimeout.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException(
                    "rowcast.cluster.lease-timeout must be between 2s and 1h, but is " + leaseTimeout);
        }
        if (relaySize.toMegabytes() < 1) {
            throw new IllegalArgumentException("rowcast.cluster.relay-size must be at least 1MB, but is " + relaySize);
        }
        if (topicPrefix != null && !topicPrefix.matches("[a-zA-Z0-9._-]{1,200}")) {
            throw new IllegalArgumentException("rowcast.cluster.topic-prefix must be 1 to 200 letters, digits, dots,"
                    + " hyphens and underscores, but is '" + topicPrefix + "'");
        }
    }

    ClusterSettings settings() {
        return new ClusterSettings(leaseTimeout, relaySize.toBytes());
    }

    /** What the instances work together through. */
    enum Mode {
        /** The database alone. The lease's holder owns every shard. */
        DATABASE,
        /** Kafka, whose consumer group spreads the shards. */
        KAFKA
    }
}
