package io.rowcast.spring.internal.delivery;

import io.rowcast.spring.internal.read.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadPoolExecutor;

/** The threads that call listeners. A slow call does not count against their number, so that it delays only itself. */
public final class Workers {

    private static final Duration SLOW = Duration.ofMillis(250);

    private final int size;
    private final int maxSize;
    private final Ticker ticker;
    private final ThreadPoolExecutor pool;
    private final Map<Thread, Long> busySince = new ConcurrentHashMap<>();

    public Workers(String job, DeliverySettings settings, Threads threads, Ticker ticker) {
        this(job, settings.threads(), settings.maxThreads(), threads, ticker);
    }

    public Workers(String job, int size, int maxSize, Threads threads, Ticker ticker) {
        this.size = size;
        this.maxSize = maxSize;
        this.ticker = ticker;
        // A lane has at most one task waiting.
        this.pool = threads.pool(job, size, Integer.MAX_VALUE);
        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        ticker.every(SLOW, this::resize);
    }

    public void run(Runnable task) {
        pool.execute(() -> {
            busySince.put(Thread.currentThread(), System.nanoTime());
            try {
                task.run();
            } finally {
                busySince.remove(Thread.currentThread());
            }
        });
    }

    public void runAfter(Duration pause, Runnable task) {
        ticker.after(pause, () -> run(task));
    }

    /** On the timer's thread, so the task must be short. */
    public void after(Duration pause, Runnable task) {
        ticker.after(pause, task);
    }

    public boolean ownsCurrentThread() {
        return busySince.containsKey(Thread.currentThread());
    }

    /** Interrupts the calls that are under way. */
    public void stop() {
        pool.shutdownNow();
    }

    private void resize() {
        long now = System.nanoTime();
        long slow = busySince.values().stream()
                .filter(since -> now - since > SLOW.toNanos())
                .count();
        int wanted = (int) Math.min(size + slow, maxSize);
        if (wanted > pool.getCorePoolSize()) {
            pool.setMaximumPoolSize(wanted);
            pool.setCorePoolSize(wanted);
        } else if (wanted < pool.getCorePoolSize()) {
            pool.setCorePoolSize(wanted);
            pool.setMaximumPoolSize(wanted);
        }
    }
}
