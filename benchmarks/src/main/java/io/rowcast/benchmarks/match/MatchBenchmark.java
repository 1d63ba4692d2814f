package io.rowcast.benchmarks.match;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.EventCounters;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.workload.Scenario;
import io.rowcast.benchmarks.workload.Workload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Sends events to one engine. JMH's own score is transactions by the wall clock. */
@State(Scope.Thread)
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
    private EventCounters counters;

    @Setup(Level.Trial)
    public void setUp(Blackhole blackhole, EventCounters counters) {
        this.counters = counters;
        trial = new Trial(engine, new Workload(scenario, size, Workload.FULL_POOL));
        counters.weigh(size, () -> trial.subscribeWithin(setUpSeconds));
        trial.check();
        trial.sendMatchesTo((subscription, row) -> {
            blackhole.consume(subscription);
            blackhole.consume(row);
            counters.countMatch();
        });
        // The events and the index settle in the old generation now, not in a timed iteration.
        Gauges.liveBytes();
    }

    @Benchmark
    public void send() {
        counters.countEvents(trial.step());
    }
}
