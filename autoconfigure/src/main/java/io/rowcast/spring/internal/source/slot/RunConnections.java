package io.rowcast.spring.internal.source.slot;

import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.setup.postgres.ReplicationSocket;
import io.rowcast.spring.internal.setup.postgres.TableLook;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The connections of one run, which can be cut whatever state it is in. */
public final class RunConnections {

    static final Duration SILENCE = Duration.ofSeconds(30);

    private final DirectConnections connections;
    private final List<Connection> opened = new ArrayList<>();

    private volatile @Nullable ReplicationSocket replicationSocket;
    private boolean aborted;

    RunConnections(DirectConnections connections) {
        this.connections = connections;
    }

    public Connection open() throws SQLException {
        Connection connection = connections.open();
        track(connection);
        return connection;
    }

    public Connection openForReplication() throws SQLException {
        Connection connection = connections.openForReplication(socket -> replicationSocket = socket);
        track(connection);
        try (Statement statement = connection.createStatement()) {
            statement.execute(TableLook.OUTPUT_FORMS);
            // wal2json warns of each update in a table without an identity, and the driver would keep every warning.
            statement.execute("set client_min_messages = error");
        }
        return connection;
    }

    /** For short questions, which fail when the server or the network stays silent. */
    public Connection openForQuestions() throws SQLException {
        Connection connection = connections.open(SILENCE);
        track(connection);
        return connection;
    }

    /** Of the last connection for replication; null if the application makes the sockets. */
    @Nullable
    ReplicationSocket replicationSocket() {
        return replicationSocket;
    }

    synchronized void abort() {
        aborted = true;
        opened.forEach(Connections::cut);
        opened.clear();
    }

    private synchronized void track(Connection connection) throws SQLException {
        for (Iterator<Connection> earlier = opened.iterator(); earlier.hasNext(); ) {
            if (earlier.next().isClosed()) {
                earlier.remove();
            }
        }
        opened.add(connection);
        if (aborted) {
            abort();
        }
    }
}
