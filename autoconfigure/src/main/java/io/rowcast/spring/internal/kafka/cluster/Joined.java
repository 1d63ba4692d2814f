package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.read.Threads;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What an instance has from joining the others until it leaves them, over any number of restarts.
 *
 * @param place where its session-bound subscriptions stood at the last stop; empty before the first
 */
record Joined(
        Broker broker,
        Holding holding,
        ScaleOutSettings settings,
        Threads threads,
        AtomicReference<@Nullable Place> place) {}
