package io.rowcast.spring.internal.read;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Makes Rowcast's threads, with the application's class loader. */
public record Threads(@Nullable ClassLoader classLoader) {

    public ThreadFactory named(String job) {
        CustomizableThreadFactory named = new CustomizableThreadFactory("rowcast-" + job + "-");
        // A listener that ignores its interrupt must not keep the JVM alive.
        named.setDaemon(true);
        return task -> {
            Thread thread = named.newThread(task);
            thread.setContextClassLoader(classLoader);
            return thread;
        };
    }

    /** A pool that has no thread while it is idle, and rejects a task when this many wait. */
    public ThreadPoolExecutor pool(String job, int threads, int waiting) {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>(waiting);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(threads, threads, 1, TimeUnit.MINUTES, queue, named(job));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
