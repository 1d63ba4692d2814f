package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.cluster.ClusterSettings;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * How several instances of an application work together.
 *
 * @param leaseTimeout How long the lease's holder may be silent before another instance takes over.
 * @param relaySize Most changes that wait in the store for other instances. One that falls further behind has a gap.
 */
@ConfigurationProperties("rowcast.cluster")
public record ClusterProperties(
        @DefaultValue("10s") Duration leaseTimeout,
        @DefaultValue("256MB") DataSize relaySize) {

    public ClusterProperties {
        if (leaseTimeout.compareTo(Duration.ofSeconds(2)) < 0 || leaseTimeout.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException(
                    "rowcast.cluster.lease-timeout must be between 2s and 1h, but is " + leaseTimeout);
        }
        if (relaySize.toMegabytes() < 1) {
            throw new IllegalArgumentException("rowcast.cluster.relay-size must be at least 1MB, but is " + relaySize);
        }
    }

    ClusterSettings settings() {
        return new ClusterSettings(leaseTimeout, relaySize.toBytes());
    }
}
