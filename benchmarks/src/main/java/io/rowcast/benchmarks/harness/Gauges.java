package io.rowcast.benchmarks.harness;

import java.lang.management.ManagementFactory;

/** Readings that other work on the machine hardly disturbs. */
public final class Gauges {

    private Gauges() {}

    /** The CPU time of the calling thread. It leaves out the collector's and the compiler's threads. */
    public static long cpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    /** The heap in use after full collections. */
    public static long liveBytes() {
        // The second takes what only the first one's cleared references kept.
        ManagementFactory.getMemoryMXBean().gc();
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
