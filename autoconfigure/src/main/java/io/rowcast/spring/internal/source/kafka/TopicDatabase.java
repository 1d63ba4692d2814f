package io.rowcast.spring.internal.source.kafka;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.JdbcReader;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The source's one connection to the database that the topics are of. It holds a lock that keeps other instances out. */
final class TopicDatabase {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Connections connections;
    private final String name;
    private final boolean postgres;

    private volatile @Nullable Connection connection;
    private volatile boolean closed;
    private @Nullable JdbcReader reader;
    private boolean locked;

    TopicDatabase(Connections connections, String name) {
        this.connections = connections;
        this.name = name;
        this.postgres = connections.productName().equals(DirectConnections.PRODUCT);
    }

    /** Connects if need be, and takes the lock unless another has it. */
    boolean tryLock() throws SQLException {
        Connection open = connection;
        if (open == null) {
            open = connections.open();
            connection = open;
            locked = false;
            open.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
        }
        if (closed) {
            disconnect();
            throw new SQLException("Capture has been stopped");
        }
        if (!locked) {
            String sql = postgres
                    ? "select pg_try_advisory_lock(hashtextextended(?, 0))"
                    : "select get_lock(sha2(concat(database(), ?), 256), 0)";
            try (PreparedStatement query = open.prepareStatement(sql)) {
                query.setString(1, "rowcast/" + name);
                try (ResultSet row = query.executeQuery()) {
                    locked = row.next() && row.getBoolean(1);
                }
            }
        }
        return locked;
    }

    /** Tells which transactions other connections see now. Only PostgreSQL can say that by a message's id. */
    LongPredicate visible(Catalog catalog) throws SQLException {
        if (!postgres) {
            return id -> true;
        }
        try {
            if (reader == null) {
                // If another instance has come in meanwhile, the store decides between the two.
                tryLock();
                reader = new JdbcReader(catalog, Objects.requireNonNull(connection), PATIENCE);
            }
            return reader.fence()::sees;
        } catch (SQLException | RowcastException e) {
            disconnect();
            reader = null;
            throw new SQLException(e.getMessage(), e);
        }
    }

    /** On any thread. */
    void close() {
        closed = true;
        disconnect();
    }

    private void disconnect() {
        Connection open = connection;
        connection = null;
        Connections.cut(open);
    }
}
