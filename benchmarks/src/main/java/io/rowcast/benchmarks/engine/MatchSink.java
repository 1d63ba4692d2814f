package io.rowcast.benchmarks.engine;

/** Takes each match in the engine's own terms, so that no engine pays for a translation while it is timed. */
public interface MatchSink {

    void accept(Object subscription, Object row);
}
