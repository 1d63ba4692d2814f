package io.rowcast.benchmarks.capture;

import io.rowcast.benchmarks.capture.DrainTrial.Drainer;
import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** Rows a second out of a backlog in the slot, beside stock Debezium or pg_recvlogical. It fails unless every expected change arrives. */
public final class DrainSuite implements Suite {

    private static final int USUAL_SIZE = 100_000;

    /** The sender is suspended for a while, and neither a vacuum nor a checkpoint is to fall into a measurement. */
    private static final Map<String, String> SETTINGS =
            Map.of("wal_sender_timeout", "0", "autovacuum", "off", "max_wal_size", "4GB");

    @Override
    public void run(RunOptions options) throws RunnerException {
        List<Drainer> all = List.of(Drainer.values());
        List<Drainer> drainers = RunOptions.select(options.engines(), all, all);
        List<SourceType> sources = SourceType.chosenIn(options);
        int rows = options.quick() ? 100_000 : 500_000;
        for (int size : options.sizes().isEmpty() ? List.of(USUAL_SIZE) : options.sizes()) {
            for (SourceType source : sources) {
                Drainer bare = source == SourceType.DEBEZIUM ? Drainer.DEBEZIUM : Drainer.RECVLOGICAL;
                Map<String, Double> baseline = drainers.contains(bare) ? trial(bare, size, rows, options) : Map.of();
                if (!baseline.isEmpty() && drainers.stream().allMatch(Drainer::isBaseline)) {
                    print("", bare, size, Map.of(), baseline);
                }
                for (Drainer drainer : drainers) {
                    if (!drainer.isBaseline()) {
                        Map<String, Double> figures = trial(drainer, size, rows, source.applyTo(options));
                        print(source.prefix(), drainer, size, figures, baseline);
                    }
                }
            }
        }
    }

    private static Map<String, Double> trial(Drainer drainer, int size, int rows, RunOptions options)
            throws RunnerException {
        return Applications.trial(DrainTrial.class, SETTINGS, options, drainer, size, rows);
    }

    private static void print(
            String prefix, Drainer drainer, int size, Map<String, Double> ours, Map<String, Double> baseline) {
        int subscriptions = drainer == Drainer.DURABLE ? DrainTrial.DURABLE_SUBSCRIPTIONS : size;
        for (int rows : DrainTrial.TRANSACTION_SIZES) {
            String name = prefix + drainer.name().toLowerCase(Locale.ROOT) + "/" + rows;
            System.out.println(
                    ResultLine.of(name, subscriptions, ours.get("rate" + rows), "baseline", baseline.get("rate" + rows))
                            + optional("cpuMicros", ours.get("cpu" + rows))
                            + optional("baselineCpuMicros", baseline.get("cpu" + rows)));
        }
    }

    private static String optional(String name, @Nullable Double figure) {
        return figure == null ? "" : " " + name + "=" + ResultLine.decimal(figure);
    }
}
