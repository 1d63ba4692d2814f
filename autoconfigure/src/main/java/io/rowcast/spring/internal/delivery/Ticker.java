package io.rowcast.spring.internal.delivery;

import io.rowcast.spring.internal.read.Threads;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Runs short tasks later, on one thread, and none once it has stopped. */
// A task's failure is logged, so its future has nothing to tell.
@SuppressWarnings("FutureReturnValueIgnored")
public final class Ticker {

    private static final Log LOG = LogFactory.getLog(Ticker.class);

    private final ScheduledThreadPoolExecutor thread;

    public Ticker(Threads threads) {
        this.thread =
                new ScheduledThreadPoolExecutor(1, threads.named("timer"), new ThreadPoolExecutor.DiscardPolicy());
    }

    void after(Duration pause, Runnable task) {
        thread.schedule(logged(task), pause.toNanos(), TimeUnit.NANOSECONDS);
    }

    void every(Duration interval, Runnable task) {
        thread.scheduleWithFixedDelay(logged(task), interval.toNanos(), interval.toNanos(), TimeUnit.NANOSECONDS);
    }

    public void stop() {
        thread.shutdownNow();
    }

    private static Runnable logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LOG.error("A timed task failed", FailureReporter.loggable(e));
            }
        };
    }
}
