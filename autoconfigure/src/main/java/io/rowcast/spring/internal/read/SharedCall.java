package io.rowcast.spring.internal.read;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** A call that is made on a thread of its own, once for all who asked before it began. Thread-safe. */
public final class SharedCall<T> {

    private final Callable<T> call;
    private final ThreadPoolExecutor thread;
    private @Nullable FutureTask<T> waiting;

    public SharedCall(String job, Threads threads, Callable<T> call) {
        this.call = call;
        this.thread = threads.pool(job, 1, 1);
    }

    /** The outcome of a call that begins after now. It is cancelled once this is closed. */
    public synchronized Future<T> next() {
        FutureTask<T> task = waiting;
        if (task == null) {
            task = new FutureTask<>(() -> {
                begin();
                return call.call();
            });
            waiting = task;
            if (thread.isShutdown()) {
                task.cancel(false);
            } else {
                thread.execute(task);
            }
        }
        return task;
    }

    public synchronized void close() {
        thread.shutdownNow();
        if (waiting != null) {
            waiting.cancel(false);
        }
    }

    private synchronized void begin() {
        waiting = null;
    }
}
