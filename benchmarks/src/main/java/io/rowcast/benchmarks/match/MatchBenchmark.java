package io.rowcast.benchmarks.match;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.workload.Scenario;
import io.rowcast.benchmarks.workload.Workload;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Sends events to one engine. JMH's own score is transactions by the wall clock; the counters go by CPU time. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up.
public class MatchBenchmark {

    @Param
    Scenario scenario;

    @Param("100000")
    int size;

    @Param
    EngineKind engine;

    /** How long adding the subscriptions may take; 0 for no limit. */
    @Param("0")
    int setUpSeconds;

    private Trial trial;
    private double heap;
    private long events;
    private long matches;
    private long started;
    private double seconds;

    @Setup(Level.Trial)
    public void setUp(Blackhole blackhole) {
        trial = new Trial(engine, new Workload(scenario, size, Workload.FULL_POOL));
        long empty = Gauges.liveBytes();
        trial.subscribeWithin(setUpSeconds);
        heap = Gauges.liveBytes() - empty;
        trial.check();
        trial.sendMatchesTo((subscription, row) -> {
            blackhole.consume(subscription);
            blackhole.consume(row);
            matches++;
        });
        // The events and the index settle in the old generation now, not in a timed iteration.
        Gauges.liveBytes();
    }

    @Setup(Level.Iteration)
    public void startClock() {
        events = 0;
        matches = 0;
        started = Gauges.cpuNanos();
    }

    @Benchmark
    public void send() {
        events += trial.step();
    }

    @TearDown(Level.Iteration)
    public void stopClock() {
        seconds = (Gauges.cpuNanos() - started) / 1e9;
    }

    public double eventsPerSecond() {
        return events / seconds;
    }

    public double matchesPerSecond() {
        return matches / seconds;
    }

    public double bytesPerSubscription() {
        return heap / size;
    }
}
