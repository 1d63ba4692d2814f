package io.rowcast.benchmarks.capture;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Two hundred steps a second, of which the first are a warm-up. */
record Pace(int warmUpSeconds, int measuredSeconds) {

    static final int PER_SECOND = 200;

    int steps() {
        return (warmUpSeconds + measuredSeconds) * PER_SECOND;
    }

    /** A late step does not put off the ones after it. */
    void run(Step step) throws SQLException {
        long start = System.nanoTime();
        for (int i = 0; i < steps(); i++) {
            long due = start + TimeUnit.SECONDS.toNanos(i) / PER_SECOND;
            while (due - System.nanoTime() > 0) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            step.take(i);
        }
    }

    /** In microseconds, from each step's time in nanoseconds. */
    Map<String, Double> percentiles(long[] nanos) {
        long[] sorted = Arrays.stream(nanos, warmUpSeconds * PER_SECOND, steps())
                .sorted()
                .toArray();
        return Map.of("p50", sorted[sorted.length / 2] / 1e3, "p99", sorted[sorted.length * 99 / 100] / 1e3);
    }

    /** What is timed. */
    interface Step {
        void take(int number) throws SQLException;
    }
}
