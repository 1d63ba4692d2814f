package io.rowcast.spring.internal.cluster;

import java.time.Duration;

/** What the application's properties say about running beside other instances. */
public record ClusterSettings(Duration leaseTimeout, long relayBytes) {

    /** How long a silent follower keeps its place in the relay. Longer than the lease, since nobody waits for that. */
    Duration readerTimeout() {
        return leaseTimeout.multipliedBy(6);
    }
}
