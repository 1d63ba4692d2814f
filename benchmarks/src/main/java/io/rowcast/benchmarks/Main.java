package io.rowcast.benchmarks;

import io.rowcast.benchmarks.capture.DrainSuite;
import io.rowcast.benchmarks.capture.GrowthSuite;
import io.rowcast.benchmarks.capture.LatencySuite;
import io.rowcast.benchmarks.capture.SoakSuite;
import io.rowcast.benchmarks.fold.FoldSuite;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import io.rowcast.benchmarks.harness.UsageException;
import io.rowcast.benchmarks.match.MatchSuite;
import io.rowcast.benchmarks.match.RegisterSuite;
import io.rowcast.benchmarks.retain.RetainSuite;
import io.rowcast.benchmarks.rules.RulesSuite;
import io.rowcast.benchmarks.scale.ScaleSuite;
import io.rowcast.benchmarks.streams.StreamsSuite;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the benchmark that the first argument names. To add one, implement {@link Suite} and list it here. */
public final class Main {

    private static final Map<String, Suite> SUITES = new TreeMap<>(Map.ofEntries(
            Map.entry("drain", new DrainSuite()),
            Map.entry("latency", new LatencySuite()),
            Map.entry("fold", new FoldSuite()),
            Map.entry("growth", new GrowthSuite()),
            Map.entry("soak", new SoakSuite()),
            Map.entry("match", new MatchSuite()),
            Map.entry("register", new RegisterSuite()),
            Map.entry("retain", new RetainSuite()),
            Map.entry("rules", new RulesSuite()),
            Map.entry("scale", new ScaleSuite()),
            Map.entry("streams", new StreamsSuite())));

    private Main() {}

    public static void main(String[] arguments) throws RunnerException {
        String usage = "Usage: benchmarks/run " + String.join("|", SUITES.keySet()) + " [OPTIONS]\n" + RunOptions.HELP;
        if (List.of(arguments).contains("--help")) {
            System.out.print(usage);
            return;
        }
        try {
            Suite suite = arguments.length == 0 ? null : SUITES.get(arguments[0]);
            if (suite == null) {
                throw new UsageException("Name a benchmark.");
            }
            suite.run(RunOptions.parse(List.of(arguments).subList(1, arguments.length)));
        } catch (UsageException e) {
            System.err.print(e.getMessage() + "\n" + usage);
            System.exit(2);
        }
    }
}
