package io.rowcast.benchmarks.match;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.harness.Fork;
import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.workload.Scenario;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** The counters of each engine that ran one scenario at one size. */
final class Results {

    static final int USUAL_SIZE = 100_000;

    private final Scenario scenario;
    private final int size;
    private final Map<EngineKind, Fork.Counters> counters = new EnumMap<>(EngineKind.class);

    Results(Scenario scenario, int size) {
        this.scenario = scenario;
        this.size = size;
    }

    /** Runs the fork for one engine, with the scenario and the size as its parameters. */
    void measure(EngineKind engine, Fork fork) throws RunnerException {
        counters.put(
                engine,
                fork.param("scenario", scenario)
                        .param("size", size)
                        .param("engine", engine)
                        .run());
    }

    /** Null if the engine did not run. */
    @Nullable
    Double get(EngineKind engine, String counter) {
        Fork.Counters found = counters.get(engine);
        return found == null ? null : found.get(counter);
    }

    /** Prints a counter of Rowcast's beside one of a peer's, unless neither ran. The suffix follows the scenario. */
    void print(String suffix, String ours, EngineKind peer, String theirs) {
        Double rowcast = get(EngineKind.ROWCAST, ours);
        Double other = get(peer, theirs);
        if (rowcast != null || other != null) {
            String label = peer == EngineKind.ESPER ? "baseline" : peer.toString();
            System.out.println(ResultLine.of(scenario + suffix, size, rowcast, label, other));
        }
    }
}
