package io.rowcast.benchmarks.match;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.workload.Scenario;
import io.rowcast.benchmarks.workload.Workload;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Fills a new engine with subscriptions, checks its matches and, if it is Rowcast, empties it again. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
@BenchmarkMode(Mode.SingleShotTime)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up.
public class RegisterBenchmark {

    @Param
    Scenario scenario;

    @Param("100000")
    int size;

    @Param({"ROWCAST", "ESPER"})
    EngineKind engine;

    private Workload workload;
    private Trial trial;
    private double addSeconds;
    private double removeSeconds;

    @Setup(Level.Trial)
    public void drawWorkload() {
        workload = new Workload(scenario, size, Trial.CHECKED_EVENTS);
    }

    @Setup(Level.Iteration)
    public void createEngine() {
        trial = new Trial(engine, workload);
    }

    @Benchmark
    public void addAndRemove() {
        addSeconds = cpuSeconds(trial::subscribe);
        trial.check();
        if (engine == EngineKind.ROWCAST) {
            removeSeconds = cpuSeconds(trial::unsubscribe);
        }
    }

    @TearDown(Level.Iteration)
    public void closeEngine() {
        trial.close();
    }

    public double addsPerSecond() {
        return size / addSeconds;
    }

    public double removesPerSecond() {
        return removeSeconds == 0 ? 0 : size / removeSeconds;
    }

    private static double cpuSeconds(Runnable work) {
        long start = Gauges.cpuNanos();
        work.run();
        return (Gauges.cpuNanos() - start) / 1e9;
    }
}
