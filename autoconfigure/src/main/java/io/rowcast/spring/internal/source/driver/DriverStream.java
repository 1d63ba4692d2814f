package io.rowcast.spring.internal.source.driver;

import io.rowcast.RowcastException;
import io.rowcast.cdc.ChangeParser;
import io.rowcast.cdc.ParserSettings;
import io.rowcast.internal.bridge.LiveParsing;
import io.rowcast.spring.internal.source.slot.SlotRun;
import io.rowcast.spring.internal.source.slot.SlotStream;
import io.rowcast.spring.internal.source.slot.Transactions;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/** Reads, parses and delivers on one thread, with no queue in between. */
public final class DriverStream implements SlotStream {

    /** Without an interval, the driver would look at a quiet socket only once a second. */
    private static final int STATUS_SECONDS = 10;

    private final SlotRun run;
    private final Plugin plugin;
    private final Relay relay;

    private @Nullable Thread reader;

    private DriverStream(SlotRun run, Plugin plugin) {
        this.run = run;
        this.plugin = plugin;
        this.relay = new Relay(run, plugin);
    }

    public static SlotStream pgoutput(SlotRun run) {
        return new DriverStream(run, new PgOutput(run));
    }

    public static SlotStream wal2json(SlotRun run) {
        return new DriverStream(run, new Wal2Json(run));
    }

    @Override
    public void start() throws SQLException {
        ChainedLogicalStreamBuilder request = run.connections()
                .openForReplication()
                .unwrap(PGConnection.class)
                .getReplicationAPI()
                .replicationStream()
                .logical()
                .withSlotName('"' + run.target().slot().name() + '"')
                .withStartPosition(LogSequenceNumber.valueOf(run.streamStart()))
                .withStatusInterval(STATUS_SECONDS, TimeUnit.SECONDS)
                // Otherwise the driver could confirm the position of a keep-alive, which is past what has been
                // released.
                .withAutomaticFlush(false);
        // The driver puts a value between quotes as it is.
        plugin.options().forEach((name, value) -> request.withSlotOption(name, value.replace("'", "''")));
        PGReplicationStream stream = request.start();
        reader = new Thread(() -> read(stream), "rowcast-stream");
        reader.setDaemon(true);
        reader.start();
        run.streamingOn(position -> {
            stream.setFlushedLSN(LogSequenceNumber.valueOf(position));
            stream.setAppliedLSN(LogSequenceNumber.valueOf(position));
            stream.forceUpdateStatus();
        });
    }

    @Override
    public void stop() {
        if (reader != null) {
            reader.interrupt();
        }
    }

    private void read(PGReplicationStream stream) {
        try {
            // A message is in the heap by now, and refusing it would stop capture on every start.
            ParserSettings settings = ParserSettings.defaults()
                    .withMessageBytes(Integer.MAX_VALUE)
                    .withTables(run.target().tables().keySet());
            ChangeParser parser = plugin.parser(LiveParsing.following(ParserSettings.class, settings, relay));
            run.follow(() -> next(stream, parser));
        } catch (InterruptedException | RuntimeException | Error e) {
            run.fail(e);
        }
    }

    private boolean next(PGReplicationStream stream, ChangeParser parser) throws SQLException {
        ByteBuffer message = stream.readPending();
        if (message == null) {
            return false;
        }
        relay.at(stream.getLastReceiveLSN().asLong());
        try {
            parser.parse(message, relay);
        } catch (RowcastException e) {
            throw Transactions.undecodable(e);
        }
        return true;
    }
}
