package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.spi.SlotCreationResult;
import java.sql.SQLException;
import java.util.Optional;
import org.postgresql.util.PSQLState;

/** Debezium's replication connection, starting between two transactions and never replacing a lost slot. */
final class SlotConnection implements ReplicationConnection {

    private final ReplicationConnection delegate;
    private final EngineRun run;

    SlotConnection(ReplicationConnection delegate, EngineRun run) {
        this.delegate = delegate;
        this.run = run;
    }

    @Override
    public ReplicationStream startStreaming(WalPositionLocator ignored) throws SQLException, InterruptedException {
        // The server skips the transactions that end by this position, and a new locator skips nothing more.
        ReplicationStream stream =
                delegate.startStreaming(Lsn.valueOf(run.slot().streamStart()), new WalPositionLocator());
        run.slot().streamingOn(position -> stream.flushLsn(Lsn.valueOf(position)));
        return new AttentiveStream(stream, run);
    }

    @Override
    public ReplicationStream startStreaming(Lsn offset, WalPositionLocator ignored)
            throws SQLException, InterruptedException {
        return startStreaming(ignored);
    }

    /** Debezium also comes here when it lost its connection while looking for the slot. The next run finds out which. */
    @Override
    public Optional<SlotCreationResult> createReplicationSlot() throws SQLException {
        throw new SQLException("Debezium did not find the replication slot", PSQLState.CONNECTION_FAILURE.getState());
    }

    @Override
    public void initConnection() throws SQLException, InterruptedException {
        delegate.initConnection();
    }

    @Override
    public boolean isConnected() throws SQLException {
        return delegate.isConnected();
    }

    @Override
    public void reconnect() throws SQLException {
        delegate.reconnect();
    }

    @Override
    public void close() {
        try {
            delegate.close();
        } catch (Exception e) {
            throw new IllegalStateException("The replication connection could not be closed", e);
        }
    }
}
