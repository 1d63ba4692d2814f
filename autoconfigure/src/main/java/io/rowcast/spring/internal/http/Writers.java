package io.rowcast.spring.internal.http;

import io.rowcast.spring.internal.read.Threads;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * The threads on which streams take their turns. Streams that are behind have their own, since their turns are long, and a single
 * change would otherwise wait for one of each. The queues together hold at most one turn for each stream.
 */
record Writers(ThreadPoolExecutor ofCurrent, ThreadPoolExecutor ofBehind) implements AutoCloseable {

    static Writers of(Threads threads) {
        int size = Math.max(4, Math.min(16, Runtime.getRuntime().availableProcessors()));
        return new Writers(pool(threads, "http", size), pool(threads, "http-behind", size / 2));
    }

    void run(Runnable turn, boolean isBehind) {
        (isBehind ? ofBehind : ofCurrent).execute(turn);
    }

    @Override
    public void close() {
        ofCurrent.shutdown();
        ofBehind.shutdown();
    }

    private static ThreadPoolExecutor pool(Threads threads, String job, int size) {
        ThreadPoolExecutor pool = threads.pool(job, size, Integer.MAX_VALUE);
        // The container may report on a stream after the application has closed.
        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        return pool;
    }
}
