package io.rowcast.spring.internal.delivery;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.OpenTransaction;
import io.rowcast.engine.Registration;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.UnansweredCell;
import io.rowcast.spring.internal.source.TransactionSink;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Drives the engine on the capture thread and queues its results for their recipients, from one start to one stop. */
public final class Delivery implements TransactionSink {

    private static final Log LOG = LogFactory.getLog(Delivery.class);

    private final SubscriptionEngine engine;
    private final FailureReporter failures;
    private final ScheduledThreadPoolExecutor pool;
    private final Map<String, Route> routes = new LinkedHashMap<>();
    private final ReleaseOrder releases = new ReleaseOrder();
    // Lets the stopping thread discard an open transaction, which may have files.
    private final ReentrantLock engineLock = new ReentrantLock();
    private @Nullable OpenTransaction open;
    private volatile boolean stopped;

    /** There is a recipient for each of the engine's subscriptions. */
    public Delivery(
            SubscriptionEngine engine,
            List<Recipient> recipients,
            Consumer<SubscriptionFailure> onFailure,
            DeliverySettings settings,
            ThreadFactory threads) {
        this.engine = engine;
        this.failures = new FailureReporter(onFailure);
        this.pool = new ScheduledThreadPoolExecutor(Math.min(settings.threads(), recipients.size()), threads);
        for (Recipient recipient : recipients) {
            String id = recipient.subscription();
            routes.put(id, new Route(recipient, new Lane(id, settings, pool, failures)));
        }
    }

    @Override
    public void change(RowChange change) {
        engineLock.lock();
        try {
            if (!stopped) {
                if (open == null) {
                    open = engine.begin();
                }
                open.add(change);
            }
        } finally {
            engineLock.unlock();
        }
    }

    @Override
    public void commit(String position, long transactionId, Runnable release) throws InterruptedException {
        engineLock.lock();
        ReleaseOrder.Ticket ticket = releases.open();
        boolean queued = false;
        try {
            if (!stopped) {
                if (open != null) {
                    open.commit(position, new Router(position, ticket));
                }
                queued = true;
            }
        } catch (CancellationException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException("Interrupted while waiting for a listener to catch up");
            }
            if (!stopped) {
                throw e;
            }
        } finally {
            try {
                ticket.seal(queued ? release : null);
                abort();
            } finally {
                engineLock.unlock();
            }
        }
    }

    @Override
    public void abort() {
        engineLock.lock();
        try {
            OpenTransaction discarded = open;
            open = null;
            if (discarded != null) {
                discarded.close();
            }
        } finally {
            engineLock.unlock();
        }
    }

    /** Past the queues, where a failing listener would keep the news from the application. */
    @Override
    public void ended(String reason, String position) {
        pool.execute(() -> routes.keySet()
                .forEach(id -> failures.publish(new SubscriptionFailure(id, "CAPTURE_STOPPED", reason, position))));
    }

    /** Lets listeners finish what is queued for at most this long, then interrupts them and releases nothing more. */
    public void stop(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        stopped = true;
        routes.values().forEach(route -> route.lane().close());
        try {
            for (Route route : routes.values()) {
                route.lane().drain(deadline);
            }
            // Otherwise the capture thread is in a commit, which discards the transaction when it ends.
            if (engineLock.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                try {
                    abort();
                } finally {
                    engineLock.unlock();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        releases.close();
        routes.forEach((id, route) -> {
            if (route.lane().abandon()) {
                LOG.warn("Subscription '" + id + "' has unfinished changes. They are delivered after the next start");
            }
        });
        pool.shutdownNow();
    }

    private record Route(Recipient recipient, Lane lane) {}

    /** Queues one transaction's effects. Failures take the same queue as batches, so they keep their place. */
    private final class Router implements ResultListener {

        private final String position;
        private final ReleaseOrder.Ticket ticket;

        Router(String position, ReleaseOrder.Ticket ticket) {
            this.position = position;
            this.ticket = ticket;
        }

        @Override
        public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
            Route route = route(subscription);
            put(
                    route,
                    new BatchDelivery(route.recipient(), batch, failures),
                    batch.changes().size());
        }

        @Override
        public void onUnanswered(Registration subscription, UnansweredCell cell) {
            onFailure(
                    subscription,
                    FailureReporter.unanswered(cell.subscription(), "column " + cell.column(), cell.position()));
        }

        @Override
        public void onFailure(Registration subscription, SubscriptionFailure failure) {
            Lane.Work report = () -> {
                failures.report(failure);
                return true;
            };
            put(route(subscription), report, 1);
        }

        private Route route(Registration subscription) {
            return Objects.requireNonNull(routes.get(subscription.id()), subscription.id());
        }

        private void put(Route route, Lane.Work work, int changes) {
            try {
                route.lane().put(work, changes, position, ticket);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("Interrupted");
            }
        }
    }
}
