package io.rowcast.spring.internal.http;

import java.nio.file.Path;
import java.time.Duration;

/** The limits and timers of all event streams, as the {@code rowcast.http} properties describe them. */
public record StreamSettings(
        int maxSubscriptions,
        int maxSubscriptionsPerCaller,
        long largeRequestBytes,
        Duration idleTimeout,
        Duration heartbeatInterval,
        Duration stallTimeout,
        long resumeBytes,
        long resumeBytesPerSubscription,
        Path spillDirectory) {}
