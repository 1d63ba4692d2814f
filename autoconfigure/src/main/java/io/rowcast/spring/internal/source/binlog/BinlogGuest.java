package io.rowcast.spring.internal.source.binlog;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.MySqlConnections;
import io.rowcast.spring.internal.setup.OldRowNeeds;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.GuestSetup;
import io.rowcast.spring.internal.source.SourceDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One start's work on a MySQL or MariaDB whose log another instance reads. The log has every table already. */
final class BinlogGuest implements GuestSetup {

    private static final Log LOG = LogFactory.getLog(BinlogGuest.class);
    private static final Duration SILENCE = Duration.ofSeconds(10);

    private final String name;
    private final MySqlConnections connections;

    private @Nullable SqlSession nudging;
    private boolean closed;

    BinlogGuest(String name, MySqlConnections connections) {
        this.name = name;
        this.connections = connections;
    }

    @Override
    public Connections connections() {
        return connections;
    }

    @Override
    public SourceDatabase describe(Catalog catalog) {
        return new SourceDatabase(name, catalog, connections, true);
    }

    @Override
    public Set<Table> offer(Set<Table> tables, OldRowNeeds oldRows) {
        tables.forEach(BinlogSetup::requireNotOwn);
        return Set.of();
    }

    @Override
    public synchronized void nudge() throws SQLException {
        if (closed) {
            throw new SQLException("Capture has been stopped");
        }
        if (nudging == null || !nudging.connection().isValid((int) SILENCE.toSeconds())) {
            disconnect();
            nudging = new SqlSession(connections.open(SILENCE));
        }
        if (!new Beats(name).beat(nudging)) {
            throw new SQLException("The source's row in " + Beats.TABLE + " is gone");
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        disconnect();
    }

    private void disconnect() {
        try {
            if (nudging != null) {
                nudging.close();
            }
        } catch (SQLException e) {
            LOG.debug("The connection for nudges did not close in order", e);
        }
    }
}
