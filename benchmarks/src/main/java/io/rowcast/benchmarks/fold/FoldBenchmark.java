package io.rowcast.benchmarks.fold;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.EventCounters;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.workload.Workload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Sends events to one engine. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls the set-up.
public class FoldBenchmark {

    @Param
    FoldScenario scenario;

    @Param("100000")
    int size;

    @Param({"ROWCAST", "ESPER"})
    EngineKind engine;

    private FoldTrial trial;
    private EventCounters counters;

    @Setup(Level.Trial)
    public void setUp(Blackhole blackhole, EventCounters counters) {
        this.counters = counters;
        trial = new FoldTrial(engine, new FoldWorkload(scenario, size, Workload.FULL_POOL));
        counters.weigh(size, trial::subscribe);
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

    @Benchmark
    public void send() {
        counters.leaveOut(trial.step());
        counters.countEvents(1);
    }
}
