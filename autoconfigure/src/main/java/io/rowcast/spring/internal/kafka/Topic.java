package io.rowcast.spring.internal.kafka;

import io.rowcast.spring.internal.read.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * The threads and the producers that the subscriptions of one topic share. A task has one producer to itself, so there are never
 * more of those than of threads. No other topic waits for its metadata or its partitions. Thread-safe.
 */
final class Topic implements Executor {

    static final int MOST_PRODUCERS = 32;

    private final String name;
    private final Map<String, Object> settings;
    private final ThreadPoolExecutor threads;

    // Guarded by this. The first has been idle for longest.
    private final Deque<Link> idle = new ArrayDeque<>();
    private final Set<Link> lent = new HashSet<>();
    private int opening;
    private int users;
    private boolean closed;

    Topic(String name, Map<String, Object> producerSettings, Threads threads) {
        this.name = name;
        this.settings = Link.safe(producerSettings, name);
        // Each subscription has at most one task here.
        this.threads = threads.pool("kafka-" + name, MOST_PRODUCERS, Integer.MAX_VALUE);
        this.threads.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    String name() {
        return name;
    }

    /** Returns how many subscriptions it has now. */
    synchronized int addUsers(int more) {
        users += more;
        threads.setCorePoolSize(Math.min(users, MOST_PRODUCERS));
        return users;
    }

    /** Once it is closed, it runs none. */
    @Override
    public void execute(Runnable task) {
        threads.execute(task);
    }

    /** An idle producer with this transactional id, if there is one. */
    synchronized @Nullable Link borrow(@Nullable String transactionalId) {
        Link link = takeIdle(transactionalId);
        if (link != null) {
            lent.add(link);
        }
        return link;
    }

    /** Lends a new one, if need be in place of another. */
    Link open(@Nullable String transactionalId) {
        Link evicted;
        synchronized (this) {
            evicted = idle.size() + lent.size() + ++opening > MOST_PRODUCERS ? idle.poll() : null;
        }
        Link made = null;
        try {
            if (evicted != null) {
                evicted.close();
            }
            // It resolves host names, for which closing must not wait.
            made = new Link(settings, transactionalId);
            return made;
        } finally {
            opened(made);
        }
    }

    void giveBack(Link link, boolean sound) {
        synchronized (this) {
            if (lent.remove(link) && sound && !link.isClosed()) {
                idle.add(link);
                return;
            }
        }
        link.close();
    }

    /** Closes the idle producer of a subscription that has left. */
    void retire(@Nullable String transactionalId) {
        Link link = transactionalId == null ? null : takeIdle(transactionalId);
        if (link != null) {
            link.close();
        }
    }

    /** Asks the broker, through a producer that has nothing cached, so that partitions added just now count. */
    int countPartitions() {
        try (Link fresh = new Link(settings, null)) {
            return fresh.partitions(name);
        }
    }

    void close() {
        List<Link> all;
        synchronized (this) {
            closed = true;
            lent.addAll(idle);
            all = List.copyOf(lent);
            lent.clear();
            idle.clear();
        }
        all.forEach(Link::close);
        threads.shutdownNow();
    }

    private void opened(@Nullable Link made) {
        synchronized (this) {
            opening--;
            if (made == null || (!closed && lent.add(made))) {
                return;
            }
        }
        made.close();
    }

    private synchronized @Nullable Link takeIdle(@Nullable String transactionalId) {
        idle.removeIf(Link::isClosed);
        Link link = idle.stream()
                .filter(one -> Objects.equals(one.transactionalId(), transactionalId))
                .findFirst()
                .orElse(null);
        idle.remove(link);
        return link;
    }
}
