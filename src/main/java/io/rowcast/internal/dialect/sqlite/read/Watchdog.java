package io.rowcast.internal.dialect.sqlite.read;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Interrupts a connection's statement when its time is up. The driver's own timeout bounds only the wait for a lock. */
final class Watchdog implements AutoCloseable {

    private final Statement handle;
    private final Duration timeout;
    private CompletableFuture<Boolean> alarm = new CompletableFuture<>();
    private volatile boolean fed;
    private boolean closed;

    Watchdog(Connection connection, Duration timeout) throws SQLException {
        this.handle = connection.createStatement();
        this.timeout = timeout;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the ring.
    synchronized void start() {
        alarm = new CompletableFuture<>();
        alarm.completeOnTimeout(true, timeout.toMillis(), TimeUnit.MILLISECONDS).thenRun(this::ring);
    }

    /** Grants the time anew. */
    void feed() {
        fed = true;
    }

    @Override
    public synchronized void close() throws SQLException {
        closed = true;
        alarm.complete(false);
        handle.close();
    }

    /** An interrupt between two statements is lost, so it comes again. */
    private synchronized void ring() {
        if (closed) {
            return;
        }
        try {
            if (!fed) {
                handle.cancel();
            }
            fed = false;
            start();
        } catch (SQLException connectionIsGone) {
            closed = true;
        }
    }
}
