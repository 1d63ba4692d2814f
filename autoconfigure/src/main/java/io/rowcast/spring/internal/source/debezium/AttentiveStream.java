package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Reads the stream in Debezium's place, and gives the run each message as soon as Debezium has decoded it. Debezium would
 * make a Kafka Connect record of it for another thread, which is most of its cost. It would also sleep for one fixed
 * interval when it finds none. This looks again at once while messages have come lately, and seldom otherwise.
 */
final class AttentiveStream implements ReplicationStream {

    private static final long BUSY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Each look holds the connection for a millisecond. The gap lets in the thread that sends status updates. */
    private static final long BUSY_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

    private static final long IDLE_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final ReplicationStream delegate;
    private final EngineRun run;

    AttentiveStream(ReplicationStream delegate, EngineRun run) {
        this.delegate = delegate;
        this.run = run;
    }

    /** Returns only when the run is over. What follows then is dropped: it was not released, so the slot has it. */
    @Override
    public boolean readPending(ReplicationMessageProcessor unused) throws InterruptedException {
        ReplicationMessageProcessor toRun =
                message -> run.decode(message, delegate.lastReceivedLsn().asLong());
        long lastMessage = System.nanoTime();
        try {
            while (run.isDecoding()) {
                if (delegate.readPending(toRun)) {
                    lastMessage = System.nanoTime();
                } else {
                    pause(System.nanoTime() - lastMessage < BUSY_NANOS ? BUSY_PAUSE_NANOS : IDLE_PAUSE_NANOS);
                }
            }
        } catch (SQLException | RuntimeException e) {
            run.fail(e);
        }
        pause(IDLE_PAUSE_NANOS);
        // After a few times false, Debezium would sleep through the engine's stop.
        return true;
    }

    @Override
    public void read(ReplicationMessageProcessor unused) throws InterruptedException {
        readPending(unused);
    }

    /** Only the run knows what has been released. */
    @Override
    public void flushLsn(Lsn lsn) {}

    @Override
    public Lsn lastReceivedLsn() {
        return delegate.lastReceivedLsn();
    }

    @Override
    public Lsn startLsn() {
        return delegate.startLsn();
    }

    /** The run's confirmations keep the connection alive. */
    @Override
    public void startKeepAlive(ExecutorService service) {
        service.shutdown();
    }

    @Override
    public void stopKeepAlive() {}

    @Override
    public void close() {
        try {
            delegate.close();
        } catch (Exception e) {
            throw new IllegalStateException("The replication stream could not be closed", e);
        }
    }

    private static void pause(long nanos) throws InterruptedException {
        LockSupport.parkNanos(nanos);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }
}
