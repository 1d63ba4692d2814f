package io.rowcast.benchmarks.capture;

import io.rowcast.benchmarks.capture.LatencyTrial.Subject;
import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import io.rowcast.benchmarks.harness.TrialProcess;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** Microseconds from a commit to its listener, beside the bare source. It fails unless every change arrives in turn. */
public final class LatencySuite implements Suite {

    @Override
    public void run(RunOptions options) throws RunnerException {
        List<SourceType> types = SourceType.chosenIn(options);
        Map<String, Double> store = trial(Subject.STORE, options);
        print("store", store, List.of());
        for (SourceType type : types) {
            RunOptions typed = type.applyTo(options);
            Map<String, Double> source = trial(Subject.SOURCE, typed);
            print(type.prefix() + "source", source, List.of());
            Map<String, Double> session = trial(Subject.SESSION, typed);
            print(type.prefix() + "session", session, List.of(source));
            print(type.prefix() + "durable", trial(Subject.DURABLE, typed), List.of(session, store));
        }
    }

    private static Map<String, Double> trial(Subject subject, RunOptions options) throws RunnerException {
        int warmUp = options.quick() ? 8 : 25;
        int measured = options.quick() ? 8 : 25;
        return Applications.trial(LatencyTrial.class, Map.of(), options, subject, warmUp, measured);
    }

    /** The baseline is the sum of its parts. */
    private static void print(String name, Map<String, Double> figures, List<Map<String, Double>> parts) {
        for (String percentile : List.of("p50", "p99")) {
            Double baseline = parts.stream()
                    .map(part -> TrialProcess.figure(part, percentile))
                    .reduce(Double::sum)
                    .orElse(null);
            System.out.println(ResultLine.of(
                    name + "/" + percentile, Pace.PER_SECOND, figures.get(percentile), "baseline", baseline));
        }
    }
}
