package io.rowcast.spring.internal.source.debezium.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.MariadbGtidEventData;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.XAPrepareEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import io.debezium.config.Configuration;
import io.rowcast.spring.internal.source.binlog.BinlogStream;
import io.rowcast.spring.internal.source.binlog.LogFiles;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.beans.DirectFieldAccessor;

/**
 * Tells a reader of the events that decide whether logged rows count. Debezium passes over them, and takes an XA transaction
 * that is only prepared for committed. Each event comes here first, on the thread that reads the log.
 */
final class RawEvents implements BinaryLogClient.EventListener {

    /** Of MariaDB's GTID event, which stands for XA START. */
    private static final int PREPARED_XA = 64;

    private static final Pattern XA = Pattern.compile("XA (START|END|COMMIT|ROLLBACK) (X'\\w*',X'\\w*',\\d+).*");

    private final BinaryLogClient client;
    private final BinlogStream.Reader reader;
    private String xid = "";

    private RawEvents(BinaryLogClient client, BinlogStream.Reader reader) {
        this.client = client;
        this.reader = reader;
    }

    /** Runs a task's start, and listens to the client that it makes. Debezium has no other way to that. */
    static <C> C listeningTo(Configuration configuration, Supplier<C> start) {
        BinlogEngine engine = BinlogEngine.withId(configuration.getString(BinlogEngine.RUN_ID));
        synchronized (engine.starting) {
            C coordinator = start.get();
            BinaryLogClient client = (BinaryLogClient) Objects.requireNonNull(
                    new DirectFieldAccessor(coordinator).getPropertyValue("changeEventSourceFactory.binaryLogClient"));
            client.registerEventListener(new RawEvents(client, engine.reader()));
            return coordinator;
        }
    }

    @Override
    public void onEvent(Event event) {
        EventData data = EventDeserializer.EventDataWrapper.internal(event.getData());
        try {
            if (data instanceof QueryEventData query) {
                statement(positionOf(event), query.getSql());
            } else if (data instanceof MariadbGtidEventData gtid && (gtid.getFlags() & PREPARED_XA) != 0) {
                reader.beginXa(positionOf(event));
            } else if (data instanceof XAPrepareEventData prepare && !prepare.isOnePhase()) {
                reader.prepareXa(xid);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            reader.fail(e);
        } catch (RuntimeException e) {
            reader.fail(e);
        }
    }

    private void statement(long position, String sql) throws InterruptedException {
        Matcher xa = XA.matcher(sql);
        if (xa.matches()) {
            switch (xa.group(1)) {
                case "START" -> reader.beginXa(position);
                case "END" -> xid = xa.group(2);
                default -> reader.endXa(position, xa.group(2), xa.group(1).equals("COMMIT"));
            }
        } else if (sql.startsWith("ROLLBACK")) {
            reader.rollBack(position);
        }
    }

    private long positionOf(Event event) {
        return LogFiles.position(
                        client.getBinlogFilename(),
                        event.<EventHeaderV4>getHeader().getPosition())
                + 1;
    }
}
