package io.rowcast.benchmarks.match;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.Fork;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import io.rowcast.benchmarks.workload.Scenario;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** Subscriptions added and removed in a second of CPU time, each against Esper's rate of adding. */
public final class RegisterSuite implements Suite {

    private static final List<EngineKind> ENGINES = List.of(EngineKind.ROWCAST, EngineKind.ESPER);

    @Override
    public void run(RunOptions options) throws RunnerException {
        List<Scenario> scenarios = RunOptions.select(options.only(), Scenario.BASE, Scenario.BASE);
        List<EngineKind> engines = RunOptions.select(options.engines(), ENGINES, ENGINES);
        for (int size : options.sizes().isEmpty() ? List.of(Results.USUAL_SIZE) : options.sizes()) {
            for (Scenario scenario : scenarios) {
                Results results = new Results(scenario, size);
                for (EngineKind engine : engines) {
                    results.measure(
                            engine, new Fork(RegisterBenchmark.class, options).iterations(2, options.quick() ? 3 : 5));
                }
                results.print("-register", "addsPerSecond", EngineKind.ESPER, "addsPerSecond");
                results.print("-unregister", "removesPerSecond", EngineKind.ESPER, "addsPerSecond");
            }
        }
    }
}
