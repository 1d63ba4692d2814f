package io.rowcast.benchmarks.harness;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/** Readings that other work on the machine hardly disturbs. */
public final class Gauges {

    private Gauges() {}

    /** The CPU time of the calling thread. It leaves out the collector's and the compiler's threads. */
    public static long cpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    /** How long collections have stopped the JVM so far. */
    public static long collectionNanos() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(collector -> collector.getCollectionTime() * 1_000_000)
                .sum();
    }

    /** The heap in use after full collections. */
    public static long liveBytes() {
        // The second takes what only the first one's cleared references kept.
        ManagementFactory.getMemoryMXBean().gc();
        ManagementFactory.getMemoryMXBean().gc();
        // As the collection left it: the current figure also counts allocation buffers, megabytes each.
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
