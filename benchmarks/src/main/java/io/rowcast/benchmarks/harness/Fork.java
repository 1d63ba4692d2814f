package io.rowcast.benchmarks.harness;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** One JMH benchmark, run in a JVM of its own. Every engine gets the same flags. */
public final class Fork {

    private static final List<String> JVM_FLAGS = List.of("-XX:+UseParallelGC", "-Xms3g", "-Xmx8g", "-Xmn512m");

    private final ChainedOptionsBuilder builder;

    public Fork(Class<?> benchmark, RunOptions options) {
        builder = new OptionsBuilder()
                .include(Pattern.quote(benchmark.getName() + "."))
                .forks(1)
                .jvmArgs(Stream.concat(JVM_FLAGS.stream(), options.jvmFlags().stream())
                        .toArray(String[]::new))
                .shouldFailOnError(true)
                .output("target/jmh.log");
    }

    public Fork param(String name, Object value) {
        builder.param(name, value instanceof Enum<?> constant ? constant.name() : value.toString());
        return this;
    }

    public Fork iterations(int warmUp, int measured) {
        builder.warmupIterations(warmUp).measurementIterations(measured);
        return this;
    }

    public Fork iterationTime(Duration time) {
        TimeValue value = TimeValue.milliseconds(time.toMillis());
        builder.warmupTime(value).measurementTime(value);
        return this;
    }

    /** The median over the measured iterations of each of the benchmark's auxiliary counters. */
    public Counters run() throws RunnerException {
        List<IterationResult> iterations = new Runner(builder.build())
                .runSingle().getBenchmarkResults().stream()
                        .flatMap(fork -> fork.getIterationResults().stream())
                        .toList();
        return name -> {
            double[] values = iterations.stream()
                    .mapToDouble(iteration -> Objects.requireNonNull(
                                    iteration.getSecondaryResults().get(name), name)
                            .getScore())
                    .sorted()
                    .toArray();
            return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
        };
    }

    /** The exception of that type that ended a forked JVM's benchmark, if one did. */
    public static <T extends Throwable> Optional<T> thrown(Throwable failure, Class<T> type) {
        if (type.isInstance(failure)) {
            return Optional.of(type.cast(failure));
        }
        return Stream.concat(Stream.ofNullable(failure.getCause()), Stream.of(failure.getSuppressed()))
                .flatMap(inner -> thrown(inner, type).stream())
                .findFirst();
    }

    /** A run's results, by the name of the counter. */
    public interface Counters {
        double get(String name);
    }
}
