package io.rowcast.benchmarks.fold;

import org.jspecify.annotations.Nullable;

/** Takes each new value in the engine's own terms, so that no engine pays for a translation while it is timed. */
public interface ValueSink {

    /**
     * A group's new count, and its sum or average.
     *
     * @param owner a subscription, or a window's start
     * @param region null without windows
     */
    void accept(Object owner, @Nullable Object region, Object count, @Nullable Object amount);
}
