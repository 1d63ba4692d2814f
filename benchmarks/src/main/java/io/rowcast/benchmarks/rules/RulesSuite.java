package io.rowcast.benchmarks.rules;

import static io.rowcast.benchmarks.harness.TrialProcess.figure;

import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import io.rowcast.benchmarks.harness.TrialProcess;
import io.rowcast.benchmarks.harness.UsageException;
import io.rowcast.benchmarks.rules.RuleScenario.Side;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** Changes a second for callers under a policy, beside the same deliveries without one. */
public final class RulesSuite implements Suite {

    private static final int USUAL_SIZE = 10_000;
    private static final int MAX_SIZE = 50_000;

    @Override
    public void run(RunOptions options) throws RunnerException {
        List<RuleScenario> all = List.of(RuleScenario.values());
        List<RuleScenario> scenarios = RunOptions.select(options.only(), all, all);
        List<Integer> sizes = options.sizes().isEmpty() ? List.of(USUAL_SIZE) : options.sizes();
        if (sizes.stream().anyMatch(size -> size > MAX_SIZE)) {
            throw new UsageException("rules takes at most " + MAX_SIZE + " callers.");
        }
        try (ThrowawayPostgres postgres = ThrowawayPostgres.start(Map.of("jit", "off", "autovacuum", "off"))) {
            for (int size : sizes) {
                for (RuleScenario scenario : scenarios) {
                    compare(
                            scenario,
                            DeskDatabase.create(postgres, new HelpDesk(size), scenario.policy),
                            size,
                            options);
                }
            }
        } catch (IOException | InterruptedException e) {
            throw new RunnerException("The benchmark broke off", e);
        }
    }

    private static void compare(RuleScenario scenario, String url, int size, RunOptions options)
            throws IOException, InterruptedException, RunnerException {
        Map<String, Double> policy = trial(scenario, Side.POLICY, url, size, options);
        Map<String, Double> baseline = trial(scenario, Side.BASELINE, url, size, options);
        System.out.println(
                ResultLine.of(scenario.toString(), size, policy.get("rate"), "baseline", baseline.get("rate"))
                        + " delivered=" + Math.round(figure(policy, "delivered")));
        System.out.println(ResultLine.of(scenario + "-heap", size, policy.get("heap"), "baseline", baseline.get("heap"))
                + " reads=" + Math.round(figure(policy, "reads"))
                + " loadSeconds=" + ResultLine.decimal(figure(policy, "loadSeconds")));
    }

    private static Map<String, Double> trial(RuleScenario scenario, Side side, String url, int size, RunOptions options)
            throws IOException, InterruptedException, RunnerException {
        return TrialProcess.run(
                RulesTrial.class, options, scenario.name(), side, url, size, options.quick() ? 200_000 : 500_000);
    }
}
