package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.capture.CaptureSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the application's properties say about the Kafka mode.
 *
 * @param topicPrefix of the two topics and the group; null for the default
 * @param silence after which an instance loses the lease and its shards
 * @param capture for the lease holder's source
 */
public record ScaleOutSettings(@Nullable String topicPrefix, Duration silence, CaptureSettings capture) {

    /** How long shards, and then the lease, each have to store what they have before they are given up. */
    Duration handOverTimeout() {
        return capture.shutdownTimeout();
    }
}
