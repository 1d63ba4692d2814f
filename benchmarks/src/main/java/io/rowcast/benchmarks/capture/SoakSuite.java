package io.rowcast.benchmarks.capture;

import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import io.rowcast.benchmarks.harness.TrialProcess;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** What an application holds late in a long run, beside what it held early, and what it uses once the writes stop. */
public final class SoakSuite implements Suite {

    @Override
    public void run(RunOptions options) throws RunnerException {
        int seconds = options.quick() ? 100 : 20 * 60;
        Map<String, Double> figures = Applications.trial(SoakTrial.class, Map.of(), options, "soak", seconds);
        for (String gauge : SoakTrial.GAUGES.keySet().stream().sorted().toList()) {
            System.out.println(
                    ResultLine.of(gauge, seconds, figures.get(gauge), "baseline", figures.get("early-" + gauge)));
        }
        StringBuilder idle = new StringBuilder("idle " + SoakTrial.SUBSCRIPTIONS);
        for (String figure : List.of("cpuPercent", "transactionsPerSecond")) {
            idle.append(' ')
                    .append(figure)
                    .append('=')
                    .append(ResultLine.decimal(TrialProcess.figure(figures, figure)));
        }
        System.out.println(idle);
    }
}
