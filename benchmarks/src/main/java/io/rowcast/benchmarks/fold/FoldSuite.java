package io.rowcast.benchmarks.fold;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.Fork;
import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** Events folded in a second of CPU time, and bytes of heap for a filtered aggregate. */
public final class FoldSuite implements Suite {

    private static final int USUAL_SIZE = 100_000;
    private static final List<EngineKind> ENGINES = List.of(EngineKind.ROWCAST, EngineKind.ESPER);

    @Override
    public void run(RunOptions options) throws RunnerException {
        List<FoldScenario> all = List.of(FoldScenario.values());
        List<EngineKind> engines = RunOptions.select(options.engines(), ENGINES, ENGINES);
        List<Integer> sizes = options.sizes().isEmpty() ? List.of(USUAL_SIZE) : options.sizes();
        for (FoldScenario scenario : RunOptions.select(options.only(), all, all)) {
            for (int size : scenario.isWindowed() ? sizes.subList(0, 1) : sizes) {
                run(scenario, size, engines, options);
            }
        }
    }

    private static void run(FoldScenario scenario, int size, List<EngineKind> engines, RunOptions options)
            throws RunnerException {
        Map<EngineKind, Fork.Counters> counters = new HashMap<>();
        for (EngineKind engine : engines) {
            Fork fork = new Fork(FoldBenchmark.class, options)
                    .param("scenario", scenario)
                    .param("size", size)
                    .param("engine", engine)
                    .iterationTime(Duration.ofMillis(options.quick() ? 700 : 1000));
            counters.put(engine, (options.quick() ? fork.iterations(4, 3) : fork.iterations(6, 7)).run());
        }
        print(scenario.toString(), scenario.isWindowed() ? 1 : size, counters, "eventsPerSecond");
        if (scenario == FoldScenario.SUM) {
            print(scenario + "-heap", size, counters, "bytesPerSubscription");
        }
    }

    private static void print(String name, int subscriptions, Map<EngineKind, Fork.Counters> counters, String counter) {
        Map<EngineKind, Double> figures = new HashMap<>();
        counters.forEach((engine, measured) -> figures.put(engine, measured.get(counter)));
        System.out.println(ResultLine.of(
                name, subscriptions, figures.get(EngineKind.ROWCAST), "baseline", figures.get(EngineKind.ESPER)));
    }
}
