package io.rowcast.spring.internal.kafka;

import io.rowcast.spring.internal.read.Threads;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * The thread and the producer that the subscriptions of one topic share. No other topic waits for its metadata, its buffer or
 * its partitions. Thread-safe.
 */
final class Topic implements Executor {

    private final String name;
    private final Map<String, Object> settings;
    private final ThreadPoolExecutor thread;

    private @Nullable Link link;
    private boolean closed;

    Topic(String name, Map<String, Object> producerSettings, Threads threads) {
        this.name = name;
        this.settings = Link.safe(producerSettings, name);
        // The ledger bounds what is unacknowledged, and so this queue.
        this.thread = threads.pool("kafka-" + name, 1, Integer.MAX_VALUE);
        thread.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    String name() {
        return name;
    }

    /** Runs tasks one at a time, in order; once it is closed, none. */
    @Override
    public void execute(Runnable task) {
        thread.execute(task);
    }

    /** The current producer, or else a new one. On the topic's thread. */
    Link link() {
        synchronized (this) {
            if (link != null && !link.isClosed()) {
                return link;
            }
        }
        // It resolves host names, for which closing must not wait.
        Link made = new Link(settings);
        synchronized (this) {
            link = made;
            if (closed) {
                made.close();
            }
        }
        return made;
    }

    /** Asks the broker, through a producer that has nothing cached, so that partitions added just now count. */
    int countPartitions() {
        try (Link fresh = new Link(Link.safe(settings, "partitions"))) {
            return fresh.partitions(name);
        }
    }

    void close() {
        Link last;
        synchronized (this) {
            closed = true;
            last = link;
        }
        if (last != null) {
            last.close();
        }
        thread.shutdownNow();
    }
}
