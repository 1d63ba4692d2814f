package io.rowcast.benchmarks.fold;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.Gauges;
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

/** Sends events to one engine. JMH's own score goes by the wall clock; the counters go by CPU time. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up.
public class FoldBenchmark {

    @Param
    FoldScenario scenario;

    @Param("100000")
    int size;

    @Param({"ROWCAST", "ESPER"})
    EngineKind engine;

    private FoldTrial trial;
    private double heap;
    private long events;
    private long started;
    private double seconds;

    @Setup(Level.Trial)
    public void setUp(Blackhole blackhole) {
        trial = new FoldTrial(engine, new FoldWorkload(scenario, size, Workload.FULL_POOL));
        long empty = Gauges.liveBytes();
        trial.subscribe();
        heap = Gauges.liveBytes() - empty;
        trial.check();
        trial.sendValuesTo((owner, region, count, amount) -> {
            blackhole.consume(owner);
            blackhole.consume(region);
            blackhole.consume(count);
            blackhole.consume(amount);
        });
        // The events and the subscriptions settle in the old generation now, not in a timed iteration.
        Gauges.liveBytes();
    }

    @Setup(Level.Iteration)
    public void startClock() {
        events = 0;
        started = trial.cpuNanos();
    }

    @Benchmark
    public void send() {
        trial.step();
        events++;
    }

    @TearDown(Level.Iteration)
    public void stopClock() {
        seconds = (trial.cpuNanos() - started) / 1e9;
    }

    public double eventsPerSecond() {
        return events / seconds;
    }

    public double bytesPerSubscription() {
        return heap / size;
    }
}
