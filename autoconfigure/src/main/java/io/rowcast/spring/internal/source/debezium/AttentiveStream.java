package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import java.time.Duration;
import java.util.concurrent.ExecutorService;

/**
 * Reads the stream in Debezium's place, and gives the run each message as soon as Debezium has decoded it. Debezium would
 * make a Kafka Connect record of it for another thread, which is most of its cost. It would also sleep for one fixed
 * interval when it finds none.
 */
final class AttentiveStream implements ReplicationStream {

    private static final Duration PAUSE_UNTIL_STOP = Duration.ofMillis(10);

    private final ReplicationStream delegate;
    private final EngineRun run;

    AttentiveStream(ReplicationStream delegate, EngineRun run) {
        this.delegate = delegate;
        this.run = run;
    }

    /** Returns only when the run is over. What follows then is dropped: it was not released, so the slot has it. */
    @Override
    public boolean readPending(ReplicationMessageProcessor unused) throws InterruptedException {
        ReplicationMessageProcessor toDecoder = message ->
                run.decoder().decode(message, delegate.lastReceivedLsn().asLong());
        run.slot().follow(() -> delegate.readPending(toDecoder));
        Thread.sleep(PAUSE_UNTIL_STOP.toMillis());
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
}
