package io.rowcast.benchmarks.capture;

import io.rowcast.benchmarks.capture.GrowthTrial.Dimension;
import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** What a row, a group or a subscription costs at ten times the usual number. A ratio of 1 is growth in step with the work. */
public final class GrowthSuite implements Suite {

    @Override
    public void run(RunOptions options) throws RunnerException {
        List<Dimension> all = List.of(Dimension.values());
        for (Dimension dimension : RunOptions.select(options.only(), all, all)) {
            int size = options.quick() ? dimension.usual / 5 : dimension.usual;
            Map<String, Double> figures =
                    Applications.trial(GrowthTrial.class, Map.of("max_wal_size", "4GB"), options, dimension, size);
            for (String figure : List.of("time", "cpu", "heap")) {
                System.out.println(ResultLine.of(
                        dimension.title() + "-" + figure,
                        size * GrowthTrial.FACTOR,
                        figures.get(figure),
                        "baseline",
                        figures.get("usual-" + figure)));
            }
        }
    }
}
