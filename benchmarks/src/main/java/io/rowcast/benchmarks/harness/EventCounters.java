package io.rowcast.benchmarks.harness;

import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The clock and the counters of a benchmark that sends events to an engine. They go by CPU time, unlike JMH's own score. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class EventCounters {

    private double heapForEach;
    private long events;
    private long matches;
    private long started;
    private double seconds;

    @Setup(Level.Iteration)
    public void startClock() {
        events = 0;
        matches = 0;
        started = Gauges.cpuNanos();
    }

    @TearDown(Level.Iteration)
    public void stopClock() {
        seconds = (Gauges.cpuNanos() - started) / 1e9;
    }

    public void weigh(int subscriptions, Runnable subscribe) {
        long empty = Gauges.liveBytes();
        subscribe.run();
        heapForEach = (double) (Gauges.liveBytes() - empty) / subscriptions;
    }

    public void countEvents(int sent) {
        events += sent;
    }

    public void countMatch() {
        matches++;
    }

    /** Takes work that is not the engine's off the clock. */
    public void leaveOut(long nanos) {
        started += nanos;
    }

    public double eventsPerSecond() {
        return events / seconds;
    }

    public double matchesPerSecond() {
        return matches / seconds;
    }

    public double bytesPerSubscription() {
        return heapForEach;
    }
}
