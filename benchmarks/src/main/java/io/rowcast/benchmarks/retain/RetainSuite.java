package io.rowcast.benchmarks.retain;

import static io.rowcast.benchmarks.harness.TrialProcess.figure;

import io.rowcast.benchmarks.harness.ResultLine;
import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.Suite;
import io.rowcast.benchmarks.harness.TrialProcess;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** Changes a second under a retained result, beside runs a second of its query; and what the rows weigh. */
public final class RetainSuite implements Suite {

    private static final List<Integer> USUAL_SIZES = List.of(100_000, 1_000_000);

    private static final List<RetainScenario> NOT_QUICK = List.of(RetainScenario.NARROW, RetainScenario.OVERLAPPING);

    /** The tables, sorts and hashes all fit in memory, and nothing runs in the background. */
    private static final Map<String, String> SETTINGS = Map.of(
            "shared_buffers", "512MB",
            "work_mem", "256MB",
            "maintenance_work_mem", "256MB",
            "random_page_cost", "1.1",
            "jit", "off",
            "autovacuum", "off",
            "max_wal_size", "4GB");

    @Override
    public void run(RunOptions options) throws RunnerException {
        List<RetainScenario> all = List.of(RetainScenario.values());
        List<RetainScenario> usual = all.stream()
                .filter(scenario -> !options.quick() || !NOT_QUICK.contains(scenario))
                .toList();
        List<RetainScenario> scenarios = RunOptions.select(options.only(), all, usual);
        List<Integer> sizes = options.sizes().isEmpty() ? USUAL_SIZES : options.sizes();
        Map<RetainScenario, Map<String, Double>> atFirstSize = new EnumMap<>(RetainScenario.class);
        try (ThrowawayPostgres postgres = ThrowawayPostgres.start(SETTINGS)) {
            for (int size : sizes) {
                String template = postgres.createDatabase();
                try (ShopDatabase database = new ShopDatabase(postgres.url(template))) {
                    database.create(new Shop(RetainScenario.TOP, size));
                }
                Double oneList = null;
                for (RetainScenario scenario : scenarios) {
                    // Starting each overlapping list takes time for all of the table's rows.
                    boolean once =
                            scenario == RetainScenario.OVERLAPPING || (scenario.hasManyLists() && options.quick());
                    if (once && size != sizes.get(0)) {
                        continue;
                    }
                    Map<String, Double> figures = trial(postgres, template, scenario, size, options);
                    oneList = scenario == RetainScenario.TOP ? figures.get("heap") : oneList;
                    print(scenario, size, figures, oneList);
                    Map<String, Double> first = atFirstSize.putIfAbsent(scenario, figures);
                    if (first != null) {
                        System.out.println(ResultLine.of(
                                scenario + "-flatness",
                                size,
                                figures.get("rate"),
                                "at" + sizes.get(0),
                                first.get("rate")));
                    }
                }
            }
        } catch (IOException | InterruptedException | SQLException e) {
            throw new RunnerException("The benchmark broke off", e);
        }
    }

    private static Map<String, Double> trial(
            ThrowawayPostgres postgres, String template, RetainScenario scenario, int size, RunOptions options)
            throws IOException, InterruptedException, RunnerException {
        postgres.execute("postgres", "create database trial template " + template);
        Map<String, Double> figures = TrialProcess.run(
                RetainTrial.class,
                options,
                scenario.name(),
                postgres.url("trial"),
                size,
                options.quick() ? 700 : 3000,
                !options.quick() && !scenario.hasManyLists() && size <= USUAL_SIZES.get(0));
        postgres.execute("postgres", "drop database trial with (force)");
        return figures;
    }

    private static void print(
            RetainScenario scenario, int size, Map<String, Double> figures, @Nullable Double oneList) {
        Double rate = figures.get("rate");
        System.out.println(ResultLine.of(scenario.toString(), size, rate, "baseline", figures.get("baseline"))
                + " changes=" + Math.round(figure(figures, "changes"))
                + " delivered=" + Math.round(figure(figures, "delivered")));
        if (figures.containsKey("indexed")) {
            System.out.println(ResultLine.of(scenario + "-indexed", size, rate, "baseline", figures.get("indexed")));
        }
        System.out.println(ResultLine.of(
                        scenario + "-heap",
                        size,
                        figures.get("heap"),
                        "oneList",
                        scenario.hasManyLists() ? oneList : null)
                + " reads=" + Math.round(figure(figures, "reads"))
                + " loadSeconds=" + ResultLine.decimal(figure(figures, "loadSeconds")));
        if (figures.containsKey("quota")) {
            System.out.println(
                    ResultLine.of(scenario + "-quota", size, figures.get("quota"), "heap", figures.get("heap")));
        }
    }
}
