package io.rowcast.spring.internal.source.binlog;

import io.rowcast.spring.internal.setup.MySqlConnections;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.LeaseLock;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The lease as named locks. They can be neither shared nor listed, so a mark has its connection's id in its name. Releases that
 * run side by side must agree on the names, so they are for good.
 */
final class NamedLeaseLock implements LeaseLock {

    private static final int UNKNOWN_THREAD = 1094;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final MySqlConnections connections;
    private final String source;
    private final String instance = HexFormat.of().toHexDigits(RANDOM.nextInt());

    NamedLeaseLock(MySqlConnections connections, String source) {
        this.connections = connections;
        this.source = source;
    }

    @Override
    public Session connect(Duration silence) throws SQLException {
        Connection connection = connections.open(silence);
        try {
            return new Locking(new SqlSession(connection));
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** In this order, a successor either finds the mark or is found. */
    @Override
    public void admit(Connection connection) throws SQLException {
        Locking locking = new Locking(new SqlSession(connection));
        locking.take(locking.mark("any", "connection_id()"));
        if (locking.holds(locking.owner("lease") + " is not null and not " + locking.isOwn(locking.owner("lease")))) {
            throw LeaseLock.superseded();
        }
    }

    private final class Locking implements Session {

        private final SqlSession session;

        /** Hexadecimal digits. Locks belong to the whole server, and their names have at most 64 characters. */
        private final String prefix;

        private boolean isWaiting;

        Locking(SqlSession session) throws SQLException {
            this.session = session;
            this.prefix = session.texts("select left(sha2(concat(database(), '.', ?), 224), 24)", source)
                    .get(0);
            take(mark(instance, "connection_id()"));
        }

        @Override
        public boolean tryTake() throws SQLException {
            if (!take(name("lease"))) {
                // One of those who wait has it, and another takes it when that one goes.
                isWaiting = isWaiting || take(name("waiting"));
                return false;
            }
            session.execute("do release_lock(" + name("waiting") + ")");
            for (long id : markedByOthers()) {
                kill(id);
            }
            return true;
        }

        private List<Long> markedByOthers() throws SQLException {
            String ids = ServerSession.seenBy(session).stream()
                    .map(other -> Long.toString(other.id()))
                    .collect(Collectors.joining(",", "[", "]"));
            return session.list(
                    "select id from json_table(?, '$[*]' columns (id bigint path '$')) seen where is_used_lock("
                            + mark("any", "id") + ") is not null and not " + isOwn("id"),
                    (row, number) -> row.getLong(1),
                    ids);
        }

        @Override
        public boolean isFollowed() throws SQLException {
            return holds(owner("waiting") + " is not null");
        }

        @Override
        public @Nullable Holder holder() throws SQLException {
            long id = session.first("select coalesce(" + owner("lease") + ", 0)", (row, number) -> row.getLong(1))
                    .orElseThrow();
            if (id == 0) {
                return null;
            }
            boolean own = holds(isOwn(Long.toString(id)));
            return ServerSession.seenBy(session).stream()
                    .filter(other -> other.id() == id)
                    // The difference of two whole seconds may be one too many.
                    .map(other ->
                            new Holder(id, other.host(), own, Duration.ofSeconds(Math.max(0, other.seconds() - 1))))
                    .findAny()
                    .orElse(null);
        }

        @Override
        public void depose(Holder holder) throws SQLException {
            kill(holder.session());
        }

        /** The server would free its locks a moment later. */
        @Override
        public void close() throws SQLException {
            try (session) {
                session.execute("do release_lock(" + name("lease") + ")");
            }
        }

        private void kill(long id) throws SQLException {
            try {
                session.execute("kill " + id);
            } catch (SQLException e) {
                if (e.getErrorCode() != UNKNOWN_THREAD) {
                    throw e;
                }
            }
        }

        private boolean take(String lock) throws SQLException {
            return holds("get_lock(" + lock + ", 0) = 1");
        }

        private boolean holds(String condition) throws SQLException {
            return session.first("select " + condition, (row, number) -> row.getBoolean(1))
                    .orElse(false);
        }

        // These give SQL.

        private String name(String lock) {
            return "'rowcast." + prefix + "." + lock + "'";
        }

        private String owner(String lock) {
            return "is_used_lock(" + name(lock) + ")";
        }

        private String mark(String kind, String id) {
            return "concat(" + name(kind + ".") + ", coalesce(" + id + ", 0))";
        }

        private String isOwn(String id) {
            return "(is_used_lock(" + mark(instance, id) + ") is not null)";
        }
    }
}
