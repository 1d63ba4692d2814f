package io.rowcast.benchmarks.harness;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The command line after the benchmark's name. An empty list leaves the choice to the benchmark. */
public record RunOptions(
        boolean quick, List<String> only, List<Integer> sizes, List<String> engines, List<String> jvmFlags) {

    public static final String HELP = """
              --quick                  shorter runs, of W1 to W4 at 100000 subscriptions unless chosen below
              --only W1,skew           workloads: W1 W2 W3 W4 updates shapes types skew churn batches
              --size 100000,1000000    numbers of subscriptions, from 1000 to 10000000
              --engines rowcast,esper  engines: rowcast esper ruler scan
              --jvm FLAG               a flag for every measured JVM; may be repeated
              --no-build               run what was last built
            JMH's own output goes to benchmarks/target/jmh.log, for the latest measurement.
            fold has the workloads sum avg updates tumble hop, also with --quick, and the engines rowcast and esper.
            retain has the workloads top queue join narrow leaderboard overlapping tenants; a --size is a number of rows.
            rules has the workloads identity set membership; a --size is a number of callers, up to 50000, by default 10000.
            drain takes --quick, --jvm, --no-build, a --size, by default 100000, and the engines debezium recvlogical session durable.
            latency takes --quick, --jvm and --no-build.
            For both, --only names sources: debezium pgoutput wal2json, by default the first two.
            growth takes --quick, --jvm and --no-build, and has the workloads snapshot retained groups transaction subscriptions durable.
            soak takes --quick, --jvm and --no-build.
            scale takes --quick, --jvm, --no-build and a --size, by default 1000 and 100000.
            streams takes --quick, --jvm, --no-build and a --size of up to 15000, by default 5000.
            """;

    private static final int MIN_SIZE = 1000;
    private static final int MAX_SIZE = 10_000_000;

    public static RunOptions parse(List<String> arguments) {
        boolean quick = false;
        List<String> only = new ArrayList<>();
        List<Integer> sizes = new ArrayList<>();
        List<String> engines = new ArrayList<>();
        List<String> jvmFlags = new ArrayList<>();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String option = rest.next();
            switch (option) {
                case "--quick" -> quick = true;
                case "--only" -> only.addAll(values(option, rest));
                case "--size" -> values(option, rest).forEach(value -> sizes.add(size(value)));
                case "--engines" -> engines.addAll(values(option, rest));
                case "--jvm" -> jvmFlags.add(value(option, rest));
                default -> throw new UsageException("There is no option " + option + ".");
            }
        }
        return new RunOptions(quick, only, sizes, engines, jvmFlags);
    }

    /** The candidates that the names select, in the candidates' order; the defaults if there are no names. */
    public static <T> List<T> select(List<String> names, List<T> candidates, List<T> defaults) {
        for (String name : names) {
            if (candidates.stream().noneMatch(candidate -> candidate.toString().equalsIgnoreCase(name))) {
                throw new UsageException("'" + name + "' is not one of " + candidates + ".");
            }
        }
        return names.isEmpty()
                ? defaults
                : candidates.stream()
                        .filter(candidate -> names.stream().anyMatch(candidate.toString()::equalsIgnoreCase))
                        .toList();
    }

    private static String value(String option, Iterator<String> rest) {
        if (!rest.hasNext()) {
            throw new UsageException(option + " needs a value.");
        }
        return rest.next();
    }

    private static List<String> values(String option, Iterator<String> rest) {
        return List.of(value(option, rest).split(",", -1));
    }

    private static int size(String value) {
        int size = value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
        if (size < MIN_SIZE || size > MAX_SIZE) {
            throw new UsageException(
                    "A size is a number from " + MIN_SIZE + " to " + MAX_SIZE + ", not '" + value + "'.");
        }
        return size;
    }
}
