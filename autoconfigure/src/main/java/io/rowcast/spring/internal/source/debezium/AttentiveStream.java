package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits for messages in Debezium's place. Debezium sleeps for one fixed interval when it finds none, which is either
 * slow under load or costly when idle. This looks again at once while messages have come lately, and seldom otherwise.
 */
final class AttentiveStream implements ReplicationStream {

    private static final long BUSY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Each look holds the connection for a millisecond. The gap lets in the threads that send status updates. */
    private static final long BUSY_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

    private static final long IDLE_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final ReplicationStream delegate;

    private long lastMessage = System.nanoTime();
    private boolean reportedEmpty;

    AttentiveStream(ReplicationStream delegate) {
        this.delegate = delegate;
    }

    @Override
    public boolean readPending(ReplicationMessageProcessor processor) throws SQLException, InterruptedException {
        long start = System.nanoTime();
        while (!delegate.readPending(processor)) {
            long now = System.nanoTime();
            if (now - start > WAIT_NANOS || Thread.currentThread().isInterrupted()) {
                // On false, Debezium sees to its heartbeat. After five in a row it would sleep, so true comes between.
                reportedEmpty = !reportedEmpty;
                return !reportedEmpty;
            }
            LockSupport.parkNanos(now - lastMessage < BUSY_NANOS ? BUSY_PAUSE_NANOS : IDLE_PAUSE_NANOS);
        }
        lastMessage = System.nanoTime();
        return true;
    }

    @Override
    public void read(ReplicationMessageProcessor processor) throws SQLException, InterruptedException {
        delegate.read(processor);
    }

    @Override
    public void flushLsn(Lsn lsn) throws SQLException {
        delegate.flushLsn(lsn);
    }

    @Override
    public Lsn lastReceivedLsn() {
        return delegate.lastReceivedLsn();
    }

    @Override
    public Lsn startLsn() {
        return delegate.startLsn();
    }

    @Override
    public void startKeepAlive(ExecutorService service) {
        delegate.startKeepAlive(service);
    }

    @Override
    public void stopKeepAlive() {
        delegate.stopKeepAlive();
    }

    @Override
    public void close() {
        try {
            delegate.close();
        } catch (Exception e) {
            throw new IllegalStateException("The replication stream could not be closed", e);
        }
    }
}
