package io.rowcast.benchmarks.match;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.Fork;
import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import io.rowcast.benchmarks.workload.Scenario;
import java.time.Duration;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Events matched in a second of CPU time, and bytes of heap for a subscription. A variation also gets its rate per
 * match as a share of W3's, if W3 is in the run.
 */
public final class MatchSuite implements Suite {

    private static final int LARGE_SIZE = 1_000_000;
    private static final String RATE = "eventsPerSecond";
    private static final String MATCH_RATE = "matchesPerSecond";
    private static final String HEAP = "bytesPerSubscription";

    @Override
    public void run(RunOptions options) throws RunnerException {
        List<Scenario> all = List.of(Scenario.values());
        List<Scenario> scenarios = RunOptions.select(options.only(), all, options.quick() ? Scenario.BASE : all);
        List<EngineKind> everyEngine = List.of(EngineKind.values());
        List<EngineKind> engines = RunOptions.select(options.engines(), everyEngine, everyEngine);
        if (!options.sizes().isEmpty()) {
            for (int size : options.sizes()) {
                run(scenarios, size, engines, options);
            }
            return;
        }
        run(scenarios, Results.USUAL_SIZE, engines, options);
        if (!options.quick()) {
            run(scenarios.stream().filter(Scenario.BASE::contains).toList(), LARGE_SIZE, engines, options);
        }
    }

    private static void run(List<Scenario> scenarios, int size, List<EngineKind> engines, RunOptions options)
            throws RunnerException {
        Double w3MatchRate = null;
        for (Scenario scenario : scenarios) {
            Results results = new Results(scenario, size);
            for (EngineKind engine : engines) {
                if (engine.isContender()) {
                    Fork fork = new Fork(MatchBenchmark.class, options)
                            .iterationTime(Duration.ofMillis(options.quick() ? 700 : 1000));
                    results.measure(engine, options.quick() ? fork.iterations(3, 3) : fork.iterations(5, 7));
                }
            }
            results.print("", RATE, EngineKind.ESPER, RATE);
            results.print("-heap", HEAP, EngineKind.ESPER, HEAP);
            Double matchRate = results.get(EngineKind.ROWCAST, MATCH_RATE);
            if (scenario == Scenario.W3) {
                w3MatchRate = matchRate;
            } else if (scenario.isVariation() && matchRate != null) {
                System.out.println(ResultLine.of(scenario + "-per-match", size, matchRate, "W3", w3MatchRate));
            }
            for (EngineKind engine : engines) {
                if (!engine.isContender() && !scenario.isVariation()) {
                    measureForScale(results, scenario + "-" + engine + " " + size, engine, options);
                }
            }
        }
    }

    private static void measureForScale(Results results, String title, EngineKind engine, RunOptions options)
            throws RunnerException {
        try {
            results.measure(
                    engine,
                    new Fork(MatchBenchmark.class, options)
                            .param("setUpSeconds", options.quick() ? 10 : 60)
                            .iterationTime(Duration.ofMillis(options.quick() ? 400 : 1000))
                            .iterations(2, 3));
        } catch (RunnerException e) {
            SlowSetUpException slow = Fork.thrown(e, SlowSetUpException.class).orElseThrow(() -> e);
            System.out.println(title + " not run: " + slow.getMessage());
            return;
        }
        results.print("-" + engine, RATE, engine, RATE);
        results.print("-" + engine + "-heap", HEAP, engine, HEAP);
    }
}
